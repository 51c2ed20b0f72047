#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Scores spotbackground's cuts beside PySceneDetect's, on clips that it edits together.

Each clip must be one shot. Needs scenedetect 0.7 from PyPI.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import scenedetect

Picture = Any  # BGR.
WIDTH, HEIGHT, RATE = 512, 288, 25
LATEST = 10  # Frames after a transition's end in which a cut still counts.
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)


class Event(NamedTuple):
    kind: str
    first: int
    length: int


class Cut(NamedTuple):
    frame: int
    known_at: int  # PySceneDetect may name an earlier frame.
    gradual: bool = False


def mix(old: Picture, new: Picture, share: Any) -> Picture:
    weights = np.broadcast_to(share, ROWS.shape).clip(0, 1).astype(np.float32)
    return cv2.blendLinear(old, new, 1 - weights, weights)


def wipe(old: Picture, new: Picture, progress: float, choice: float) -> Picture:
    along = COLUMNS * np.cos(2 * np.pi * choice) + ROWS * np.sin(2 * np.pi * choice)
    return mix(old, new, (along.min() + progress * np.ptp(along) - along) / 4)


def fade(old: Picture, new: Picture, progress: float, level: int) -> Picture:
    return mix(np.full_like(old, level), old if progress < 0.5 else new, abs(2 * progress - 1))


def moved(picture: Picture, x: float, y: float, zoom: float = 1) -> Picture:
    matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 0, zoom)
    matrix[:, 2] += x, y
    return cv2.warpAffine(picture, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)


def passer(picture: Picture, other: Picture, progress: float, choice: float) -> Picture:
    """A dim, unsharp oval, up to as wide as the picture, that carries its texture across."""
    radius = WIDTH * (1 + choice) / 4
    x = progress * (WIDTH + 2 * radius) - radius
    inside = 1 - np.hypot((COLUMNS - x) / radius, ROWS / HEIGHT - 0.7)
    return mix(picture, moved(cv2.blur(other, (15, 15)) // 2, x, 0), 20 * inside)


def held(progress: float) -> float:
    """Rises to 1, stays, and returns."""
    return min(1, 3 * progress, 3 - 3 * progress)


def lit(picture: Picture, gain: float, offset: float = 0) -> Picture:
    return cv2.convertScaleAbs(picture, alpha=gain, beta=offset)


# Of this shot's picture and another's, the progress, and a random number of the event's, 0 to 1.
Effect = Callable[[Picture, Picture, float, float], Picture]
TRANSITIONS: dict[str, Effect] = {
    "cut": lambda a, b, t, r: b,
    "dissolve": lambda a, b, t, r: mix(a, b, t),
    "wipe": wipe,
    "through black": lambda a, b, t, r: fade(a, b, t, 0),
    "through white": lambda a, b, t, r: fade(a, b, t, 255),
}
DISTURBANCES: dict[str, Effect] = {
    "flash": lambda a, b, t, r: lit(a, 1, (100 + 200 * r) * (1 - t)),
    "dimming": lambda a, b, t, r: lit(a, 1 - (0.5 + 0.4 * r) * held(t)),
    "exposure": lambda a, b, t, r: lit(a, 1 + (0.5 + r) * held(t)),
    "pan": lambda a, b, t, r: moved(a, WIDTH / 2 * r * held(t), 0),
    "zoom": lambda a, b, t, r: moved(a, 0, 0, 1 + r * held(t)),
    "shake": lambda a, b, t, r: moved(a, 12 * r * np.sin(997 * t), 12 * r * np.sin(613 * t)),
    "passer": passer,
}


def pictures_of(path: Path) -> Iterator[Picture]:
    video = cv2.VideoCapture(str(path))
    if not video.isOpened():
        raise SystemExit(f"{path} cannot be decoded.")
    while (picture := video.read()[1]) is not None:
        yield cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def edit(clips: list[Path], count: int, seed: int, events: list[Event]) -> Iterator[Picture]:
    """Plays the first 6 s of each clip forwards and backwards, with an event after every 2 s."""
    random = np.random.default_rng(seed)
    reels = [list(islice(pictures_of(clip), 6 * RATE)) for clip in clips]
    shot, *others = [cycle(reel + reel[-2:0:-1]) for reel in reels]
    frame = 0
    for kind in random.permutation([*TRANSITIONS] * count + [*DISTURBANCES] * (count // 3)):
        yield from islice(shot, 2 * RATE)
        length = {"cut": 1, "flash": 4}.get(kind, round(RATE * 0.2 * 15 ** random.random()))
        events.append(Event(kind, frame + 2 * RATE, length))
        frame += 2 * RATE + length
        other, choice = random.integers(len(others)), random.random()
        effect = (TRANSITIONS | DISTURBANCES)[kind]
        for step in range(length):
            yield effect(next(shot), next(others[other]), (step + 0.5) / length, choice)
        if kind in TRANSITIONS:
            shot, others[other] = others[other], shot
    yield from islice(shot, 2 * RATE)


class Spotter:
    """Is charged for its whole process, which also reads the frames from a pipe."""

    def __init__(self, chain: str) -> None:
        self.name = chain
        self.lines = tempfile.TemporaryFile()
        line = (
            f"gst-launch-1.0 -q fdsrc blocksize={WIDTH * HEIGHT * 3 // 2} ! rawvideoparse "
            f"width={WIDTH} height={HEIGHT} framerate={RATE}/1 ! {chain} ! spotexport ! "
            "fdsink sync=false"
        )
        self.process = subprocess.Popen(line.split(), stdin=subprocess.PIPE, stdout=self.lines)

    def feed(self, frame: int, picture: Picture) -> None:
        assert self.process.stdin
        self.process.stdin.write(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())

    def finish(self) -> tuple[list[Cut], float]:
        assert self.process.stdin
        self.process.stdin.close()
        _, status, usage = os.wait4(self.process.pid, 0)
        if status:
            raise SystemExit(f"{self.name} failed.")
        self.lines.seek(0)
        frames = enumerate(map(json.loads, self.lines))
        cuts = [Cut(i, i, "gradual" in frame) for i, frame in frames if frame["cut"]]
        return cuts, usage.ru_utime + usage.ru_stime


class Peer:
    """With its defaults, at the width of 256 to which its command shrinks a video."""

    def __init__(self, detector: Any) -> None:
        self.name = type(detector).__name__
        self.detector = detector
        self.cuts: list[Cut] = []
        self.seconds = 0.0

    def feed(self, frame: int, picture: Picture) -> None:
        start = time.process_time()
        small = cv2.resize(picture, (256, 256 * HEIGHT // WIDTH))
        found = self.detector.process_frame(scenedetect.FrameTimecode(frame, float(RATE)), small)
        self.seconds += time.process_time() - start
        self.cuts += [Cut(cut.frame_num, frame) for cut in found]

    def finish(self) -> tuple[list[Cut], float]:
        return self.cuts, self.seconds


def score(cuts: list[Cut], events: list[Event]) -> dict[str, str]:
    rows = {}
    false = set(cuts)
    for kind in TRANSITIONS | DISTURBANCES:
        chosen = [event for event in events if event.kind == kind]
        progress = []
        for _, first, length in chosen:
            if within := [cut for cut in cuts if 0 <= cut.frame - first < length + LATEST]:
                progress.append((within[0].known_at - first + 0.5) / length)
                false -= {within[0]} if kind in TRANSITIONS else set()
        if chosen:
            timed = progress and kind in TRANSITIONS and kind != "cut"
            when = f", at {statistics.median(progress):.2f}" if timed else ""
            rows[f"{kind} ({len(chosen)})"] = f"{len(progress)}{when}"
    return rows | {
        "false or repeated cuts": str(len(false)),
        "those marked gradual": str(sum(cut.gradual for cut in false)),
    }


def race(pictures: Iterator[Picture], events: list[Event]) -> None:
    peers = scenedetect.ContentDetector, scenedetect.AdaptiveDetector, scenedetect.ThresholdDetector
    contestants: list[Spotter | Peer] = [Spotter("spotbackground"), Spotter("spottrack")]
    contestants += [Peer(detector()) for detector in peers]
    frames = 0
    for picture in pictures:
        for contestant in contestants:
            contestant.feed(frames, picture)
        frames += 1
    results = [contestant.finish() for contestant in contestants]
    columns = [
        score(cuts, events) | {"ms a frame": f"{1e3 * seconds / frames:.2f}"}
        for cuts, seconds in results
    ]
    print(f"{frames} frames; events with a cut, and the median share of them that had passed\n")
    print("| |", " | ".join(contestant.name for contestant in contestants), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", " | ".join(column[row] for column in columns), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+", metavar="CLIP")
    parser.add_argument("--count", type=int, default=30, help="transitions of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--events",
        type=Path,
        help="the one clip is edited already; each line has a kind, a first frame and a length",
    )
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    options = parser.parse_args()
    if (len(options.clips) == 1) != bool(options.events):
        parser.error("give two clips or more, or one with --events")
    cv2.setNumThreads(1)
    os.environ["GST_PLUGIN_PATH"] = str(options.build.resolve() / "plugins")
    os.environ["GST_REGISTRY"] = str(options.build.resolve() / "registry.bin")

    events: list[Event] = []
    if options.events:
        for line in options.events.read_text().splitlines():
            kind, first, length = line.rsplit(maxsplit=2)
            events.append(Event(kind, int(first), int(length)))
        race(pictures_of(options.clips[0]), events)
    else:
        race(edit(options.clips, options.count, options.seed, events), events)


if __name__ == "__main__":
    main()
