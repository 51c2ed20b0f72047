#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Scores spotidentify on labelled clips.

Each folder holds video.mp4, a gallery/ and people.jsonl. That is a track file with a line for each
frame, in which every face has its person's "name", and "profile": true where that holds. People who
are not in the gallery are strangers, who must get no name.
"""

import argparse
import itertools
import json
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Face = dict[str, Any]

LEAST_IOU = 0.4
LEAST_NAMED_SIDE = 60


@dataclass
class Track:
    """The frames of one track on one labelled person."""

    label: str
    persons: Counter[int] = field(default_factory=Counter)
    best_side: float = 0  # Of its frames that are not in profile.

    @property
    def person(self) -> int | None:
        return max(self.persons, key=self.persons.__getitem__, default=None)


def side(face: Face) -> float:
    return float(max(face["width"], face["height"]))


def iou(a: Face, b: Face) -> float:
    width = min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"])
    height = min(a["y"] + a["height"], b["y"] + b["height"]) - max(a["y"], b["y"])
    common = max(width, 0) * max(height, 0)
    return float(common / (a["width"] * a["height"] + b["width"] * b["height"] - common))


def frames_of(text: str) -> list[list[Face]]:
    return [json.loads(line)["objects"] for line in text.splitlines()]


def identify(folder: Path, gallery: Path, properties: list[str]) -> list[list[Face]]:
    command = ["gst-launch-1.0", "-q", "filesrc", f"location={folder / 'video.mp4'}"]
    command += ["!", "decodebin", "!", "spotter", "!", "spotidentify", f"gallery={gallery}"]
    command += [*properties, "!", "spotexport", "!", "fdsink"]
    return frames_of(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} of {whole}" if whole else "none to score"


def report(labels: list[list[Face]], found: list[list[Face]], names: set[str]) -> None:
    tracks: dict[tuple[int, str], Track] = {}
    nameable: dict[str, list[bool]] = defaultdict(list)
    wrong = 0
    for faces, objects in zip(labels, found, strict=True):
        for face in faces:
            label = face["name"]
            near = {iou(face, other): other for other in objects if other.get("id")}
            match = near[max(near)] if max(near, default=0) >= LEAST_IOU else {}
            clear_side = 0 if face.get("profile") else side(face)
            if label in names and clear_side >= LEAST_NAMED_SIDE:
                nameable[label].append(match.get("name") == label)
            if not match:
                continue
            wrong += match.get("name", label) != label
            track = tracks.setdefault((match["id"], label), Track(label))
            track.best_side = max(track.best_side, clear_side)
            if "person" in match:
                track.persons[match["person"]] += 1

    pairs = list(itertools.combinations(tracks.values(), 2))
    for least in (0, 40, 60):
        joined = [
            a.person is not None and a.person == b.person
            for a, b in pairs
            if a.label == b.label and min(a.best_side, b.best_side) >= least
        ]
        which = f"tracks that reach {least} px out of profile" if least else "all tracks"
        print(f"  pairs of one person joined, {which}: {share(sum(joined), len(joined))}")
    mixed = [bool(a.persons & b.persons) for a, b in pairs if a.label != b.label]
    print(f"  pairs of different people joined, on any frame: {sum(mixed)} of {len(mixed)}")
    print(f"  faces with a wrong name: {wrong} of {sum(map(len, labels))}")
    named = list(itertools.chain(*nameable.values()))
    print(f"  faces of {LEAST_NAMED_SIDE} px out of profile named: {share(sum(named), len(named))}")
    for label, own in sorted(nameable.items()):
        print(f"    {label}: {share(sum(own), len(own))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--gallery", default="gallery", help="another gallery in each folder")
    parser.add_argument("--set", action="append", default=[], metavar="PROPERTY=VALUE")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        print(folder)
        gallery = folder / arguments.gallery
        report(
            frames_of((folder / "people.jsonl").read_text()),
            identify(folder, gallery, arguments.set),
            {path.stem for path in gallery.iterdir()},
        )


if __name__ == "__main__":
    main()
