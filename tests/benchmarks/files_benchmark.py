#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the `spotter` commands from file to file, at their defaults and on all cores, and `redact`
beside deface.

An input is a video, or for `redact` alone a folder of photographs. Needs FFmpeg, and deface from
PyPI on the PATH.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

SPOTTER = Path(__file__).resolve().parents[2] / "build/tools/spotter"
# For each command, its output's suffix unless it is the input's, and its further arguments.
COMMANDS: dict[str, tuple[str | None, list[str]]] = {
    "redact": (None, []),
    "track": (".jsonl", []),
    "reframe": (None, []),
    "render": (None, ["spotoverlay"]),
}


def run(*command: str | Path) -> tuple[float, float]:
    """Gives the seconds that it took, and its peak memory in MB."""
    start = time.perf_counter()
    job = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(job.pid, 0)
    if status != 0:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def frames_in(path: Path) -> int:
    if path.is_dir():
        return len(list(path.iterdir()))
    options = "-v error -select_streams v:0 -count_packets -show_entries stream=nb_read_packets"
    count = subprocess.check_output(["ffprobe", *options.split(), "-of", "default=nw=1:nk=1", path])
    return int(count.split()[0])


def time_deface(source: Path, most: int, work: Path) -> tuple[float, int]:
    """Gives the seconds, and the frames that it was given. It writes beside its input."""
    part = work / f"part{source.suffix}"
    if source.is_dir():
        part.mkdir()
        for photograph in sorted(source.iterdir())[:most]:
            shutil.copy(photograph, part)
    else:
        run("ffmpeg", "-i", source, "-frames:v", str(most), "-c", "copy", part)
    frames = frames_in(part)
    return run("deface", part)[0], frames


def scaled(source: Path, size: str | None, work: Path) -> Path:
    if size is None or source.is_dir():
        return source
    copy = work / f"{source.stem}-{size}.mp4"
    run("ffmpeg", "-i", source, "-s", size, "-vf", "setsar=1", "-preset", "veryfast", copy)
    return copy


def report(command: str, source: Path, options: argparse.Namespace, work: Path) -> str:
    suffix, arguments = COMMANDS[command]
    output = work / (command + (suffix or source.suffix))
    frames = frames_in(source)
    seconds, memory = run(options.spotter, command, source, output, *arguments)
    line = f"{command} {source.name}: {frames} frames in {seconds:.2f} s and {memory:.0f} MB"
    if command == "redact" and options.part > 0:
        theirs, part = time_deface(source, options.part, work)
        line += f"; deface {part} in {theirs:.1f} s; {(theirs / part) / (seconds / frames):.1f}x"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+", metavar="INPUT")
    parser.add_argument("--spotter", type=Path, default=SPOTTER, help="the program to time")
    parser.add_argument("--command", action="append", choices=COMMANDS, help="time only this")
    parser.add_argument("--size", action="append", metavar="WxH", help="scale videos to this first")
    parser.add_argument(
        "--part", type=int, default=100, help="the most frames that deface gets; 0 leaves it out"
    )
    options = parser.parse_args()
    for original, size in itertools.product(options.inputs, options.size or [None]):
        with tempfile.TemporaryDirectory() as work:
            source = scaled(original, size, Path(work))
            for command in ["redact"] if source.is_dir() else options.command or COMMANDS:
                print(report(command, source, options, Path(work)), flush=True)


if __name__ == "__main__":
    main()
