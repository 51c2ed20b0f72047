#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times `spotter redact` beside deface, from file to file, at their defaults and on all cores.

An input is a video or a folder of photographs. Needs FFmpeg, and deface from PyPI on the PATH.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

SPOTTER = Path(__file__).resolve().parents[2] / "build/tools/spotter"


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+", metavar="INPUT")
    parser.add_argument("--spotter", type=Path, default=SPOTTER, help="the command to time")
    parser.add_argument(
        "--part", type=int, default=100, help="the most frames that deface gets; 0 leaves it out"
    )
    options = parser.parse_args()
    for source in options.inputs:
        with tempfile.TemporaryDirectory() as work:
            frames = frames_in(source)
            seconds, memory = run(options.spotter, "redact", source, Path(work, source.name))
            line = f"{source.name}: {frames} frames in {seconds:.2f} s and {memory:.0f} MB"
            if options.part > 0:
                theirs, part = time_deface(source, options.part, Path(work))
                speed = (theirs / part) / (seconds / frames)
                line += f"; deface {part} in {theirs:.1f} s; {speed:.1f}x"
        print(line, flush=True)


if __name__ == "__main__":
    main()
