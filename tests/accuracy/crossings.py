#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Counts people over evenly spaced vertical lines, and compares that with the ground truth.

Each folder holds MOTChallenge's gt.txt, and video.mp4 unless --video names another. The truth is
every change of side of a labelled box's centre, with no margin and none of spotzones' code.
The occupancy of the picture's middle half is compared too, frame by frame.
"""

import argparse
import csv
import itertools
import json
import statistics
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Walk = list[tuple[int, float]]  # Frames, from 1, and where a person's centre is across each.

DIRECTIONS = ("in", "out")


def read_paths(labels: Path) -> list[Walk]:
    paths: dict[str, Walk] = defaultdict(list)
    for frame, person, left, _, width, _, scored, *_ in csv.reader(labels.read_text().splitlines()):
        if float(scored) != 0:
            paths[person].append((int(frame), float(left) - 1 + float(width) / 2))
    return list(paths.values())


def true_crossings(paths: list[Walk], x: float) -> Counter[str]:
    return Counter(
        "in" if after >= x else "out"
        for path in paths
        for (_, before), (_, after) in itertools.pairwise(sorted(path))
        if (before >= x) != (after >= x)
    )


def report_occupancy(counts: list[int], paths: list[Walk], left: float, right: float) -> None:
    truth = Counter(frame for path in paths for frame, x in path if left <= x <= right)
    errors = [count - truth[frame] for frame, count in enumerate(counts, 1)]
    print(
        f"    in the middle half: {statistics.mean(counts):.2f} of "
        f"{truth.total() / len(counts):.2f}; off by {statistics.mean(map(abs, errors)):.2f} a frame"
    )


def records_of(video: Path, elements: list[str]) -> list[dict[str, Any]]:
    source = ["filesrc", f"location={video}", "!", "decodebin", "!", "video/x-raw", "!"]
    command = ["gst-launch-1.0", "-q", *source, *elements, "!", "spotexport", "!", "fdsink"]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [json.loads(line) for line in lines]


def measure(video: Path, labels: Path, arguments: argparse.Namespace) -> None:
    first = records_of(video, ["identity", "eos-after=2"])[0]
    places = [first["width"] * (i + 1) / (arguments.lines + 1) for i in range(arguments.lines)]
    paths = read_paths(labels)
    truth = [true_crossings(paths, x) for x in places]
    left, right, bottom = first["width"] / 4, first["width"] * 3 / 4, first["height"]
    middle = f"{left},0,{right},0,{right},{bottom},{left},{bottom}"

    # One run serves all the settings. A line drawn upwards has "in" to the right.
    elements = arguments.tracks.split()
    for index, setting in enumerate(arguments.settings):
        lines = ";".join(f"{index}-{x}:{x},{bottom},{x},0" for x in places)
        elements += [
            "!",
            "spotzones",
            f"lines={lines}",
            f"zones={index}:{middle}",
            *setting.split(),
        ]
    records = records_of(video, elements)
    counts = records[-1]["counts"]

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
        occupancy = [record["counts"][str(index)]["count"] for record in records]
        report_occupancy(occupancy, paths, left, right)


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
