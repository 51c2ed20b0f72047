#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Scores spotframe on labelled clips.

Each folder holds video.mp4 and faces.jsonl, with a line for each frame that is labelled. A face
counts from a confidence of 0.7; fainter ones may be the whole face that is in the window.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LEAST_CONFIDENCE = 0.7
SHORTEST_TURN = 0.5  # In seconds, from the last step one way to the first step back.
HALVED = (0.2, 0.8)  # The shares of a face that are in the window.


def frames_of(text: str) -> list[Json]:
    return [json.loads(line) for line in text.splitlines()]


def windows_of(video: Path, properties: list[str], two_passes: bool) -> list[Json]:
    command = ["gst-launch-1.0", "-q", "filesrc", f"location={video}", "!", "decodebin", "!"]
    command += ["spotter", "!", "spotframe", *properties]
    with tempfile.NamedTemporaryFile("r") as file:
        if two_passes:
            command += ["pass=first", f"plan={file.name}", "!", "fakesink"]
        else:
            command += ["!", "spotexport", "!", "filesink", f"location={file.name}"]
        subprocess.run(command, check=True)
        return frames_of(file.read())


def visible(face: Json, window: Json, frame: Json) -> float:
    """The share of what the frame shows of a face that the window shows too."""
    share = 1.0
    for start, size in (("x", "width"), ("y", "height")):
        first, last = max(face[start], 0), min(face[start] + face[size], frame[size])
        inside = min(last, window[start] + window[size]) - max(first, window[start])
        share *= max(inside, 0) / max(last - first, 1)
    return share


def score_faces(labels: list[Json], frames: list[Json], size: Json) -> Counter[str]:
    counts: Counter[str] = Counter()
    for label in labels:
        sure = [face for face in label["objects"] if face["confidence"] >= LEAST_CONFIDENCE]
        if not sure or label["frame"] >= len(frames):
            continue
        window = frames[label["frame"]]["crop"]
        center = {
            **window,
            "x": (size["width"] - window["width"]) // 2,
            "y": (size["height"] - window["height"]) // 2,
        }
        counts.update(
            faces=1,
            whole=any(visible(face, window, size) == 1 for face in label["objects"]),
            centered=any(visible(face, center, size) == 1 for face in label["objects"]),
            halved=any(HALVED[0] < visible(face, window, size) < HALVED[1] for face in sure),
        )
    return counts


def score_motion(frames: list[Json]) -> Counter[str]:
    counts = Counter(frames=len(frames), resting=len(frames))
    last_steps: dict[str, tuple[int, float]] = {}
    for before, frame in itertools.pairwise(frames):
        if frame["cut"]:
            last_steps.clear()
            continue
        counts["resting"] -= frame["crop"] != before["crop"]
        for axis in "xy":
            if step := frame["crop"][axis] - before["crop"][axis]:
                last_step, time = last_steps.get(axis, (0, 0.0))
                counts["reversals"] += step * last_step < 0 and frame["time"] - time < SHORTEST_TURN
                last_steps[axis] = (step, frame["time"])
    return counts


def size_of(video: Path) -> Json:
    command = ["gst-launch-1.0", "-q", "filesrc", f"location={video}", "!", "decodebin", "!"]
    command += ["identity", "eos-after=2", "!", "spotexport", "!", "fdsink"]
    return frames_of(subprocess.run(command, check=True, capture_output=True, text=True).stdout)[0]


def report(name: str, counts: Counter[str]) -> None:
    shares = [
        counts[part] / max(counts[whole], 1)
        for part, whole in (
            ("centered", "faces"),
            ("whole", "faces"),
            ("halved", "faces"),
            ("resting", "frames"),
        )
    ]
    cells = "".join(f"{share:10.3f}" for share in shares)
    print(f"{name:16}{counts['frames']:7}{counts['faces']:10}{cells}{counts['reversals']:10}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--two-passes", action="store_true", help="as spotter reframe does")
    parser.add_argument("--set", action="append", default=[], metavar="PROPERTY=VALUE")
    arguments = parser.parse_args()
    heads = ("with face", "centre", "whole", "halved", "at rest", "reversals")
    print(f"{'frames':>23}" + "".join(f"{head:>10}" for head in heads))
    total: Counter[str] = Counter()
    for folder in arguments.folders:
        video = folder / "video.mp4"
        frames = windows_of(video, arguments.set, arguments.two_passes)
        labels = frames_of((folder / "faces.jsonl").read_text())
        counts = score_faces(labels, frames, size_of(video)) + score_motion(frames)
        report(folder.name, counts)
        total += counts
    report("all", total)


if __name__ == "__main__":
    main()
