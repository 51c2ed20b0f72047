#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times and scores `spotter ! spoteffect` beside deface, both at their defaults, on one core.

A folder holds faces.jsonl, with a line for every frame, and video.mp4 or 000.jpg, 001.jpg...
Needs what peer_benchmark.py does, and deface from PyPI.
"""

import argparse
import ctypes
import json
import time
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any
from unittest import mock

import cv2
import numpy as np
import onnxruntime
import peer_benchmark as common
from deface.centerface import CenterFace
from deface.deface import anonymize_frame
from peers import Array, Objects

REDACTION = "spotter n-threads=1 ! spoteffect"
# OpenCV's conversions take this for granted.
TO_Y4M = f"videoconvert ! video/x-raw,colorimetry=bt601 ! identity ! {common.TO_Y4M}"
LONGEST_BLINK = 0.5  # Seconds.
LEAST_IOU = 0.3
# Of a face's oval: it is covered with this much hidden, and has a mask with this much.
COVERED, MASKED = 0.95, 0.5


class Deface:
    """What its video_detect() does to a frame. It is not charged for the conversion to RGB."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession
        # It has no option for threads, which would only get in each other's way on one core.
        with (
            mock.patch("onnxruntime.InferenceSession", lambda m, **k: session(m, options, **k)),
            redirect_stdout(None),
        ):
            self.network = CenterFace(override_execution_provider="CPUExecutionProvider")

    def hide(self, i420: Array) -> tuple[Array, float]:
        """The mask, and the processor seconds."""
        rgb = cv2.cvtColor(i420, cv2.COLOR_YUV2RGB_I420)
        start = time.thread_time()
        faces, _ = self.network(rgb, threshold=0.2)
        self.blur(faces, rgb)
        seconds = time.thread_time() - start
        checker = (np.indices(rgb.shape[:2]).sum(axis=0) % 2 * 255).astype(np.uint8)
        return self.blur(faces, checker.copy()) != checker, seconds

    @staticmethod
    def blur(faces: Array, picture: Array) -> Array:
        anonymize_frame(faces, picture, 1.3, "blur", True, False, None, 20)
        return picture


class TimedRedaction:
    """Its work is that of the pushes, and of this process's other threads."""

    def __init__(self, gst: Any, video: common.Format) -> None:
        self.gst = gst
        self.video = video
        self.harness = common.file_harness(gst, REDACTION, video)
        gst.gst_harness_set_drop_buffers(self.harness, True)
        self.frames = 0
        self.seconds = -self.other_threads()

    @staticmethod
    def other_threads() -> float:
        return time.process_time() - time.thread_time()

    def feed(self, i420: Array) -> None:
        buffer = common.frame_buffer(self.gst, i420, self.frames, self.video)
        self.frames += 1
        start = time.thread_time()
        if self.gst.gst_harness_push(self.harness, buffer):
            raise SystemExit("spotter did not take a frame. GST_DEBUG=2 says why.")
        self.seconds += time.thread_time() - start

    def finish(self) -> float:
        start = time.thread_time()
        self.gst.gst_harness_push_event(self.harness, self.gst.gst_event_new_eos())
        self.seconds += time.thread_time() - start
        self.gst.gst_harness_pull_until_eos(self.harness, ctypes.byref(ctypes.c_void_p()))
        seconds = self.seconds + self.other_threads()
        self.gst.gst_harness_teardown(self.harness)
        return seconds


Box = tuple[float, float, float, float]


def box_of(face: dict[str, float]) -> Box:
    return face["x"], face["y"], face["width"], face["height"]


def iou(a: Box, b: Box) -> float:
    width, height = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    shared = max(width, 0) * max(height, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


def hidden_share(box: Box, mask: Array) -> float:
    x, y, width, height = box
    oval = np.zeros(mask.shape, np.uint8)
    cv2.ellipse(oval, ((x + width / 2, y + height / 2), (width, height), 0), 1, cv2.FILLED)
    return float(cv2.mean(mask.view(np.uint8), oval)[0])


@dataclass
class Blinks:
    """Of one face: the short times in which less than `least` of it is hidden."""

    least: float
    covered: float = -np.inf
    exposed: bool = False  # Since it was last covered.

    def ends(self, now: float, share: float) -> bool:
        blinked = share >= self.least and self.exposed and now - self.covered <= LONGEST_BLINK
        self.exposed = share < self.least
        if not self.exposed:
            self.covered = now
        return blinked


@dataclass
class Track:
    """Labels have no ids, so a face is the one that it overlaps most."""

    box: Box
    seen: float = 0
    blinks: Blinks = field(default_factory=lambda: Blinks(COVERED))
    dropouts: Blinks = field(default_factory=lambda: Blinks(MASKED))


class Score:
    """Of one video."""

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.tracks: list[Track] = []

    def add(self, now: float, faces: Objects, mask: Array) -> None:
        boxes = np.zeros(mask.shape, np.uint8)
        for face in faces:
            cv2.rectangle(boxes, [round(value) for value in box_of(face)], 1, cv2.FILLED)
        self.totals.update(frames=1, hidden=np.count_nonzero(mask), own=np.count_nonzero(boxes))

        self.tracks = [track for track in self.tracks if now - track.seen <= LONGEST_BLINK]
        for box in (box_of(f) for f in faces if f["confidence"] >= 0.8 and f["width"] >= 24):
            track, share = self.track_of(box, now), hidden_share(box, mask)
            self.totals.update(
                faces=1,
                clear=int(share < COVERED),
                blinks=int(track.blinks.ends(now, share)),
                dropouts=int(track.dropouts.ends(now, share)),
            )
            track.box, track.seen = box, now

    def track_of(self, box: Box, now: float) -> Track:
        near = [t for t in self.tracks if t.seen < now and iou(t.box, box) >= LEAST_IOU]
        if near:
            return max(near, key=lambda track: iou(track.box, box))
        self.tracks.append(Track(box))
        return self.tracks[-1]


def race(gst: Any, deface: Deface, path: Path, labels: list[Objects]) -> list[Counter[str]]:
    """Our totals and deface's. Our masks come from a second run, which fills them with green."""
    ours, theirs = Score(), Score()
    filling = f"{REDACTION} effect=fill color=0x00ff00 ! {TO_Y4M}"
    with common.decoded(path, TO_Y4M) as (_, plain), common.decoded(path, filling) as (_, filled):
        video, frames = common.read_y4m(plain)
        pairs = islice(enumerate(zip(frames, common.read_y4m(filled)[1], strict=True)), len(labels))
        timed = TimedRedaction(gst, video)
        while turn := list(islice(pairs, common.TURN)):
            for _, (frame, _) in turn:
                timed.feed(frame)
            for number, (frame, result) in turn:
                mask, seconds = deface.hide(frame)
                theirs.totals["microseconds"] += round(1e6 * seconds)
                green = cv2.inRange(
                    cv2.cvtColor(result, cv2.COLOR_YUV2BGR_I420), (0, 170, 0), (90, 255, 90)
                )
                for score, hidden in ((ours, green > 0), (theirs, mask)):
                    score.add(float(number / video.rate), labels[number], hidden)
        ours.totals["microseconds"] = round(1e6 * timed.finish())
    return [ours.totals, theirs.totals]


def print_totals(name: str, ours: Counter[str], theirs: Counter[str]) -> None:
    both = (ours, theirs)
    common.print_row(
        name,
        ours["frames"],
        ours["faces"],
        *("{} / {}".format(*(t[key] for t in both)) for key in ("clear", "blinks", "dropouts")),
        "{:.2f} / {:.2f}".format(*(t["hidden"] / max(t["own"], 1) for t in both)),
        "{:.1f} / {:.0f}".format(*(t["microseconds"] / t["frames"] / 1e3 for t in both)),
        f"{theirs['microseconds'] / ours['microseconds']:.0f}x",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument(
        "--build", type=Path, default=common.ROOT / "build", help="the build folder"
    )
    parser.add_argument("--frames", type=int, help="the most frames or pictures of each folder")
    options = parser.parse_args()
    for folder in options.folders:
        if not (folder / "faces.jsonl").exists():
            parser.error(f"{folder} has no faces.jsonl")

    common.prepare(options.build, REDACTION)
    gst, deface = common.load_gstreamer(), Deface()
    title = f"Ours / deface {version('deface')}; processor time on one core, without codecs"
    common.print_heading(
        title,
        "",
        "frames",
        "faces",
        "left clear",
        "blinks",
        "dropouts",
        "area",
        "ms a frame",
        "speed",
    )
    for folder in options.folders:
        lines = (folder / "faces.jsonl").read_text().splitlines()[: options.frames]
        labels = [json.loads(line)["objects"] for line in lines]
        runs = [(folder / "video.mp4", labels)]
        if not runs[0][0].exists():
            runs = [(folder / f"{number:03}.jpg", [faces]) for number, faces in enumerate(labels)]
        results = [race(gst, deface, *run) for run in runs]
        print_totals(folder.name, *(sum(side, Counter()) for side in zip(*results, strict=True)))


if __name__ == "__main__":
    main()
