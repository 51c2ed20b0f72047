#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Counts people over evenly spaced vertical lines, and compares that with the ground truth.

Each folder holds MOTChallenge's gt.txt, and video.mp4 unless --video names another. The truth is
every change of side of a labelled box's centre, with no margin and none of spotzones' code.
"""

import argparse
import csv
import itertools
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

DIRECTIONS = ("in", "out")


def true_crossings(labels: Path, x: float) -> Counter[str]:
    paths: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for frame, person, left, _, width, _, scored, *_ in csv.reader(labels.read_text().splitlines()):
        if float(scored) != 0:
            paths[person].append((int(frame), float(left) - 1 + float(width) / 2))
    return Counter(
        "in" if after >= x else "out"
        for path in paths.values()
        for (_, before), (_, after) in itertools.pairwise(sorted(path))
        if (before >= x) != (after >= x)
    )


def last_record(video: Path, elements: list[str]) -> dict[str, Any]:
    source = ["filesrc", f"location={video}", "!", "decodebin", "!", "video/x-raw", "!"]
    command = ["gst-launch-1.0", "-q", *source, *elements, "!", "spotexport", "!", "fdsink"]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return dict(json.loads(lines[-1]))


def measure(video: Path, labels: Path, arguments: argparse.Namespace) -> None:
    first = last_record(video, ["identity", "eos-after=2"])
    places = [first["width"] * (i + 1) / (arguments.lines + 1) for i in range(arguments.lines)]
    truth = [true_crossings(labels, x) for x in places]

    # One run serves all the settings. A line drawn upwards has "in" to the right.
    elements = arguments.tracks.split()
    for index, setting in enumerate(arguments.settings):
        lines = ";".join(f"{index}-{x}:{x},{first['height']},{x},0" for x in places)
        elements += ["!", "spotzones", f"lines={lines}", *setting.split()]
    counts = last_record(video, elements)["counts"]

    for index, setting in enumerate(arguments.settings):
        counted = [
            Counter({way: counts[f"{index}-{x}"][way] for way in DIRECTIONS}) for x in places
        ]
        print(f"  {setting or 'defaults'}; to the right + to the left:")
        for x, ours, true in zip(places, counted, truth, strict=True):
            print(f"    x = {x:g}: {ours['in']} + {ours['out']} of {true['in']} + {true['out']}")
        off = sum(
            abs(a[way] - b[way]) for a, b in zip(counted, truth, strict=True) for way in DIRECTIONS
        )
        ours_in_all, true_in_all = (sum(one.total() for one in each) for each in (counted, truth))
        print(f"    in all: {ours_in_all} of {true_in_all}; off by {off} over lines and directions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--video", type=Path, help="for a folder that has none")
    parser.add_argument("--lines", type=int, default=3)
    parser.add_argument("--tracks", default="spotter find=people", help="the elements that track")
    parser.add_argument(
        "--settings", nargs="+", default=[""], metavar="PROPERTIES", help="of spotzones, to compare"
    )
    arguments = parser.parse_args()
    for folder in arguments.folders:
        print(folder)
        own = folder / "video.mp4"
        measure(
            own if own.exists() or not arguments.video else arguments.video,
            folder / "gt.txt",
            arguments,
        )


if __name__ == "__main__":
    main()
