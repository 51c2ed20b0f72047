#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times and scores spotter beside its own networks run on every frame, on one core.

A clip is a folder with video.mp4, and faces.jsonl or gt.txt, as accuracy-report reads them.
Needs the models, and onnx, onnxruntime and trackers from PyPI.
"""

import argparse
import ctypes
import json
import os
import re
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import cv2
import numpy as np
from peers import Array, Objects, Size, YoloxByteTrack, YuNet

ROOT = Path(__file__).resolve().parents[2]
FULL_HD = (1920, 1080)
TURN = 25  # Frames. Contestants take turns, so that a busy moment slows them alike.
# y4menc would write out the padding of a decoder's rows, if it let the decoder add any.
TO_Y4M = "video/x-raw,format=I420 ! identity drop-allocation=true ! y4menc"


class Format(NamedTuple):
    size: Size
    rate: Fraction

    def caps(self) -> str:
        return (
            f"video/x-raw,format=I420,width={self.size[0]},height={self.size[1]},"
            f"framerate={self.rate.numerator}/{self.rate.denominator}"
        )


class GstBuffer(ctypes.Structure):
    """As far as its times, on a 64-bit system."""

    _fields_ = [
        ("mini_object_and_pool", ctypes.c_byte * 72),
        ("pts", ctypes.c_uint64),
        ("dts", ctypes.c_uint64),
        ("duration", ctypes.c_uint64),
    ]


def load_gstreamer() -> Any:
    """Through ctypes, since the distribution's bindings do not load in a virtual environment."""
    gst = ctypes.CDLL("libgstcheck-1.0.so.0")
    pointer, text, size = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t
    signatures: dict[str, list[Any]] = {
        "gst_buffer_extract": [size, pointer, size, pointer, size],
        "gst_buffer_fill": [size, pointer, size, pointer, size],
        "gst_buffer_get_size": [size, pointer],
        "gst_buffer_new_allocate": [pointer, pointer, size, pointer],
        "gst_event_new_eos": [pointer],
        "gst_harness_new_parse": [pointer, text],
        "gst_harness_pull": [pointer, pointer],
        "gst_harness_pull_until_eos": [ctypes.c_int, pointer, pointer],
        "gst_harness_push": [ctypes.c_int, pointer, pointer],
        "gst_harness_push_event": [ctypes.c_int, pointer, pointer],
        "gst_harness_set_drop_buffers": [None, pointer, ctypes.c_int],
        "gst_harness_set_live": [None, pointer, ctypes.c_int],
        "gst_harness_set_src_caps_str": [None, pointer, text],
        "gst_harness_teardown": [None, pointer],
        "gst_mini_object_unref": [None, pointer],
    }
    for name, (result, *parameters) in signatures.items():
        getattr(gst, name).restype = result
        getattr(gst, name).argtypes = parameters
    gst.gst_init(None, None)
    return gst


def file_harness(gst: Any, line: str, video: Format) -> int:
    harness: int = gst.gst_harness_new_parse(line.encode())
    gst.gst_harness_set_live(harness, False)  # Live, spotter sheds work when late.
    gst.gst_harness_set_src_caps_str(harness, video.caps().encode())
    return harness


def frame_buffer(gst: Any, i420: Array, number: int, video: Format) -> int:
    buffer: int = gst.gst_buffer_new_allocate(None, i420.nbytes, None)
    gst.gst_buffer_fill(buffer, 0, i420.ctypes.data, i420.nbytes)
    times, period = GstBuffer.from_address(buffer), 10**9 / video.rate
    times.pts, times.duration = int(number * period), int(period)
    return buffer


class Contestant:
    def __init__(self, name: str) -> None:
        self.name = name
        self.milliseconds: list[float] = []
        self.found: list[Objects] = []

    def timed(self, work: Callable[..., Any], *arguments: object) -> Any:
        start = time.process_time_ns()
        result = work(*arguments)
        self.milliseconds.append((time.process_time_ns() - start) / 1e6)
        return result

    def feed(self, i420: Array) -> None:
        raise NotImplementedError

    def close(self) -> None:
        pass


class Peer(Contestant):
    """Is not charged for the conversion to BGR, which a decoder could have done."""

    def __init__(self, name: str, find: Callable[[Array], Objects]) -> None:
        super().__init__(name)
        self.find = find

    def feed(self, i420: Array) -> None:
        self.found.append(self.timed(self.find, cv2.cvtColor(i420, cv2.COLOR_YUV2BGR_I420)))


class Spotter(Contestant):
    def __init__(self, gst: Any, element: str, video: Format) -> None:
        super().__init__("spotter")
        self.gst = gst
        self.video = video
        self.harnesses = [file_harness(gst, line, video) for line in (element, "spotexport")]

    def through(self, harness: int, buffer: int) -> int:
        failed = self.gst.gst_harness_push(harness, buffer)
        output: int | None = None if failed else self.gst.gst_harness_pull(harness)
        if not output:
            raise SystemExit("spotter did not pass a frame. GST_DEBUG=2 says why.")
        return output

    def feed(self, i420: Array) -> None:
        frame = frame_buffer(self.gst, i420, len(self.found), self.video)
        line = self.through(self.harnesses[1], self.timed(self.through, self.harnesses[0], frame))
        text = ctypes.create_string_buffer(self.gst.gst_buffer_get_size(line))
        self.gst.gst_buffer_extract(line, 0, text, len(text))
        self.gst.gst_mini_object_unref(line)
        self.found.append(json.loads(text.raw)["objects"])

    def close(self) -> None:
        for harness in self.harnesses:
            self.gst.gst_harness_teardown(harness)


def launch_line(line: str) -> list[str]:
    return ["gst-launch-1.0", "-q", *shlex.split(line)]


@contextmanager
def decoded(video: Path, chain: str) -> Iterator[tuple[int, IO[bytes]]]:
    """The id and the output of a process that sends the video through `chain`."""
    source = f"filesrc location={shlex.quote(str(video))} ! decodebin ! videoconvert"
    command = launch_line(f"{source} ! {chain} ! fdsink sync=false")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield process.pid, process.stdout
        finally:
            process.kill()


def read_y4m(stream: IO[bytes]) -> tuple[Format, Iterator[Array]]:
    header = re.search(rb" W(\d+) H(\d+) .*F(\d+):(\d+)", stream.readline())
    if not header:
        raise SystemExit("The video cannot be decoded.")
    width, height, frames, seconds = map(int, header.groups())
    if width % 8 or height % 2:
        raise SystemExit("The video's width must be a multiple of 8, and its height even.")

    def read_frames() -> Iterator[Array]:
        while stream.readline():
            yield np.frombuffer(stream.read(width * height * 3 // 2), np.uint8).reshape(-1, width)

    return Format((width, height), Fraction(frames, seconds) or Fraction(25)), read_frames()


def find_model(name: str) -> Path:
    for folder in [*os.environ.get("SPOTTER_MODEL_PATH", "").split(":"), str(ROOT / "models")]:
        if folder and (path := Path(folder, name)).exists():
            return path
    raise SystemExit(f"There is no {name}. Run tools/fetch-models.")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def face_peers(video: Format) -> list[Contestant]:
    return [Peer("YuNet", YuNet(find_model(YuNet.MODEL), video.size))]


def people_peers(video: Format) -> list[Contestant]:
    model = find_model(YoloxByteTrack.MODEL)
    return [
        Peer(f"YOLOX {w}x{h}", YoloxByteTrack(model, video.size, (w, h), float(video.rate)))
        for w, h in [(416, 416), (448, 256)]
    ]


def startup_milliseconds(element: str) -> tuple[float, float]:
    """The processor time and the elapsed time of a process that handles one frame."""

    def clocks() -> Array:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1e3 * np.array([usage.ru_utime + usage.ru_stime, time.monotonic()])

    caps = Format(FULL_HD, Fraction(25)).caps()
    command = launch_line(f"videotestsrc num-buffers=1 ! {caps} ! {element} ! fakesink")
    runs = []
    for _ in range(9):
        start = clocks()
        subprocess.run(command, check=True)
        runs.append(clocks() - start)
    processor, elapsed = np.median(runs, axis=0)
    return processor, elapsed


def peak_megabytes(video: Path, element: str) -> float:
    """From /proc, since the peak that wait() reports starts from this process's own."""
    width, height = FULL_HD
    chain = f"videoscale ! video/x-raw,format=I420,width={width},height={height} ! {element}"
    with decoded(video, chain) as (pid, output):
        for _ in range(60):
            if not output.read(width * height * 3 // 2):
                raise SystemExit(f"{video} has fewer than 60 frames.")
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    assert peak
    return int(peak[1]) * 1024 / 1e6


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.gst = load_gstreamer()

    def element(self, find: str) -> str:
        return f"spotter find={find} n-threads=1 {self.options.spotter}"

    def video_of(self, clip: Path) -> Path:
        video = clip / "video.mp4"
        is_sample = clip.name == "PETS09-S2L1" and not video.exists()
        return Path(self.options.samples, "vtest.avi") if is_sample else video

    def score(self, clip: Path, found: list[Objects]) -> list[str]:
        """The first two figures of accuracy-report's row."""
        report = self.options.build / "tests/accuracy/accuracy-report"
        with tempfile.NamedTemporaryFile("w") as file:
            for frame, objects in enumerate(found):
                print(json.dumps({"frame": frame, "objects": objects}), file=file, flush=True)
            table = subprocess.check_output([report, "--score", file.name, clip], text=True)
        return table.splitlines()[-1].split()[1:3]

    def race(self, clip: Path, find: str, peers: Callable[[Format], list[Contestant]]) -> None:
        with decoded(self.video_of(clip), TO_Y4M) as (_, output):
            video, frames = read_y4m(output)
            contestants = [Spotter(self.gst, self.element(find), video), *peers(video)]
            while turn := list(islice(frames, TURN)):
                for contestant in contestants:
                    for frame in turn:
                        contestant.feed(frame)
        ours = statistics.mean(contestants[0].milliseconds)
        name = "{}, {}x{}".format(clip.name, *video.size)
        for contestant in contestants:
            contestant.close()
            mean = statistics.mean(contestant.milliseconds)
            scores = self.score(clip, contestant.found)
            print_row(name, contestant.name, f"{mean:.2f}", f"{mean / ours:.1f}x", *scores)
            name = ""

    def clips_with(self, labels: str) -> list[Path]:
        return [clip for clip in self.options.clips if (clip / labels).exists()]

    def faces(self) -> None:
        print_heading("Faces", "clip", "", "ms a frame", "over spotter's", "recall", "precision")
        for clip in self.clips_with("faces.jsonl"):
            self.race(clip, "faces", face_peers)

    def people(self) -> None:
        print_heading("People", "clip", "", "ms a frame", "over spotter's", "MOTA", "IDF1")
        for clip in self.clips_with("gt.txt"):
            self.race(clip, "people", people_peers)

    def empty(self) -> None:
        title = "find=people on 20 s of an empty, still scene at 1080p"
        print_heading(title, "noise, in grey levels", "ms a frame", "first frame", "boxes")
        picture = cv2.imread(str(self.options.samples / "building.jpg"))
        if picture is None:
            raise SystemExit(f"There is no building.jpg in {self.options.samples}.")
        i420 = cv2.cvtColor(cv2.resize(picture, FULL_HD), cv2.COLOR_BGR2YUV_I420)
        random = np.random.default_rng(1)
        video = Format(FULL_HD, Fraction(25))
        for noise in (0, 2):
            frames = [
                random.normal(i420, noise).round().clip(0, 255).astype(np.uint8) for _ in range(7)
            ]
            with closing(Spotter(self.gst, self.element("people"), video)) as spotter:
                for number in range(500):
                    spotter.feed(frames[number % len(frames)])
            mean, first = statistics.mean(spotter.milliseconds), spotter.milliseconds[0]
            print_row(noise, f"{mean:.3f}", f"{first:.1f}", sum(map(len, spotter.found)))

    def process(self) -> None:
        clip = self.options.clips[0]
        title = f"A gst-launch-1.0 process at 1080p; memory over 60 frames of {clip.name}"
        print_heading(title, "", "peak resident MB", "start-up, processor ms", "elapsed ms")
        elements = {f"find={what}": self.element(what) for what in ("faces", "people")}
        for name, element in {"no analysis": "identity", **elements}.items():
            figures = [peak_megabytes(self.video_of(clip), element), *startup_milliseconds(element)]
            print_row(name, *(f"{figure:.0f}" for figure in figures))


SECTIONS = {
    "faces": Benchmark.faces,
    "people": Benchmark.people,
    "empty": Benchmark.empty,
    "process": Benchmark.process,
}


def prepare(build: Path, elements: str) -> None:
    """Moves to one core, and checks that `elements` run from the plugin in `build`."""
    # Libraries have started threads already; those to come, and other processes, inherit this.
    core = max(os.sched_getaffinity(0))
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), {core})
    cv2.setNumThreads(1)
    os.environ["GST_PLUGIN_PATH"] = str(build.resolve() / "plugins")
    os.environ["GST_REGISTRY"] = str(build.resolve() / "registry.bin")
    # A harness aborts on a bad line, where gst-launch-1.0 says what is wrong with it.
    if subprocess.run(
        launch_line(f"videotestsrc num-buffers=1 ! {elements} ! fakesink")
    ).returncode:
        raise SystemExit(f"spotter does not run from {build}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+", metavar="CLIP")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="may be repeated")
    parser.add_argument("--spotter", default="detector=network", help="spotter's properties")
    parser.add_argument("--samples", type=Path, default="/usr/share/doc/opencv-doc/examples/data")
    options = parser.parse_args()
    for clip in options.clips:
        if not (clip / "faces.jsonl").exists() and not (clip / "gt.txt").exists():
            parser.error(f"{clip} has neither faces.jsonl nor gt.txt")

    prepare(options.build, f"spotter {options.spotter}")
    benchmark = Benchmark(options)
    peers = ", ".join(f"{name} {version(name)}" for name in ("onnxruntime", "trackers"))
    print(f"Processor time on one core, without decoding; {peers}")
    for name in options.only or SECTIONS:
        SECTIONS[name](benchmark)


if __name__ == "__main__":
    main()
