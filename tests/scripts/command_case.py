# SPDX-License-Identifier: LGPL-2.1-or-later
"""For tests of `spotter` on files. FFmpeg makes the inputs, and judges the outputs."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["SPOT_BUILD"])
SAMPLES = Path(os.environ["SPOT_SAMPLES"])
SPOTTER = BUILD / "tools/spotter"
PIPELINES = Path(__file__).resolve().parents[2] / "pipelines"
os.environ.update(GST_PLUGIN_PATH=str(BUILD / "plugins"), GST_REGISTRY=str(BUILD / "registry.bin"))

WIDTH, HEIGHT, FRAMES = 192, 128, 25
X264 = "-c:v libx264 -preset veryfast -pix_fmt yuv420p"
# What box.txt hides, in the picture as shown, and with what.
LEFT, TOP, SIDE = 24, 16, 32
FILL = "effect=fill color=0xffffff shape=box"
HIDE = f"--tracks box.txt {FILL}"
HDR_WHITE = {"arib-std-b67": 191, "smpte2084": 148}  # Of 255, for each transfer function.
PATIENCE = 60  # Seconds.


class CommandCase(unittest.TestCase):
    """Each test has a folder of its own, with a second of video and sound in plain.mp4."""

    plain = b""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        if not CommandCase.plain:
            self.ffmpeg(
                f"-f lavfi -i testsrc2=s={WIDTH}x{HEIGHT} -f lavfi -i sine -t 1 {X264} "
                "-movflags faststart plain.mp4"
            )
            CommandCase.plain = self.read("plain.mp4")
        self.write("plain.mp4", self.plain)
        box = f"{LEFT + 1},{TOP + 1},{SIDE},{SIDE}"
        self.write("box.txt", "".join(f"{n + 1},1,{box},1\n" for n in range(2 * FRAMES)))

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def write(self, name: str, content: bytes | str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def files(self, under: str = ".") -> list[str]:
        top = self.folder / under
        return sorted(str(path.relative_to(top)) for path in top.rglob("*") if path.is_file())

    def execute(self, *command: str | Path) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE,
        )

    def output(self, *command: str | Path) -> bytes:
        done = self.execute(*command)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def ffmpeg(self, words: str) -> bytes:
        return self.output("ffmpeg", "-v", "error", "-y", *shlex.split(words))

    def probe(self, name: str, entries: str = "stream:format") -> dict[str, Any]:
        options = ["-v", "error", "-of", "json", "-show_entries", entries]
        return json.loads(self.output("ffprobe", *options, f"file:{name}"))

    def kinds(self, name: str) -> list[str]:
        return sorted(stream["codec_type"] for stream in self.probe(name)["streams"])

    def spotter(self, words: str, status: int = 0) -> str:
        """Gives what it said."""
        done = self.execute(SPOTTER, *shlex.split(words))
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr.decode()

    def refusal(self, words: str, status: int = 1) -> str:
        """It must leave every file as it was."""
        before = {name: self.read(name) for name in self.files()}
        said = self.spotter(words, status)
        self.assertEqual(self.files(), list(before))
        self.assertTrue(all(self.read(name) == content for name, content in before.items()))
        return said

    def pictures(self, name: str) -> list[list[bytes]]:
        """The rows of each frame as a player shows it, in grey."""
        data = self.ffmpeg(
            f"-i file:{shlex.quote(name)} -map 0:V:0 -fps_mode passthrough -pix_fmt gray "
            "-c:v pgm -f image2pipe -"
        )
        magic, size, depth, _ = data.split(b"\n", 3)
        width, height = map(int, size.split())
        header = len(magic + size + depth) + 3
        return [
            [data[start + y * width : start + (y + 1) * width] for y in range(height)]
            for start in range(header, len(data), header + width * height)
        ]

    def assert_box_hidden(self, source: str, output: str) -> None:
        """In every frame, and the picture below it looks as it did."""
        streams = self.probe(source, "stream=color_transfer")["streams"]
        white = min(HDR_WHITE.get(stream.get("color_transfer"), 255) for stream in streams)
        for before, after in zip(self.pictures(source), self.pictures(output), strict=True):
            box = b"".join(row[LEFT : LEFT + SIDE] for row in after[TOP:][:SIDE])
            self.assertLess(max(abs(level - white) for level in box), 30)
            old, new = (b"".join(rows[TOP + 2 * SIDE :: 5]) for rows in (before, after))
            self.assertLess(sum(abs(a - b) for a, b in zip(old, new, strict=True)) / len(old), 4)
