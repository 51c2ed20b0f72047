#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""No file is lost, and no job that is not done looks as if it were."""

import json
import os
import pty
import re
import signal
import socket
import subprocess
import time
import unittest
from collections.abc import Callable
from contextlib import suppress
from unittest import mock

from command_case import (
    FILL,
    FRAMES,
    HIDE,
    PATIENCE,
    PIPELINES,
    SAMPLES,
    SPOTTER,
    CommandCase,
)

CASCADE = "--detector cascade"


class Outputs(CommandCase):
    def test_nothing_is_replaced_without_force(self) -> None:
        self.write("taken.mp4", "mine")
        for words in (
            f"redact plain.mp4 taken.mp4 {HIDE}",
            f"redact plain.mp4 out.mp4 --save-tracks taken.mp4 {HIDE}",
            "render plain.mp4 taken.mp4 --tracks box.txt spotoverlay",
            "track plain.mp4 taken.mp4 --tracks box.txt",
            "track plain.mp4 out.jsonl --video taken.mp4 --tracks box.txt",
        ):
            with self.subTest(words):
                self.assertIn("--force", self.refusal(words))
        self.spotter(f"redact plain.mp4 taken.mp4 --force {HIDE}")
        self.assert_box_hidden("plain.mp4", "taken.mp4")

    def test_an_old_review_sheet_does_not_outlast_its_video(self) -> None:
        self.write("out.mp4.review.jpg", "old")
        self.assertIn("earlier run", self.spotter(f"redact plain.mp4 out.mp4 {HIDE}"))
        self.assertEqual(self.read("out.mp4.review.jpg"), b"old")
        self.spotter(f"redact plain.mp4 out.mp4 --force {HIDE}")
        self.assertNotIn("out.mp4.review.jpg", self.files())

    def test_an_input_is_never_replaced(self) -> None:
        (self.folder / "link.mp4").symlink_to("plain.mp4")
        self.write("logo.png", (SAMPLES / "opencv-logo.png").read_bytes())
        self.ffmpeg("-i plain.mp4 -frames:v 1 still.png")
        for words in (
            f"redact plain.mp4 ./plain.mp4 {HIDE}",
            f"redact link.mp4 plain.mp4 {HIDE}",
            f"redact file://{self.folder}/plain.mp4 link.mp4 {HIDE}",
            f"redact . . {CASCADE}",
            "track plain.mp4 box.txt --tracks box.txt",
            "render still.png logo.png --tracks box.txt spotoverlay picture=logo.png",
            "people still.png still.png",
        ):
            with self.subTest(words):
                self.assertIn("is an input", self.refusal(f"{words} --force"))

    def test_two_outputs_are_never_one_file(self) -> None:
        (self.folder / "here").symlink_to(".")
        for other in ("out.mp4", "./out.mp4", "here/out.mp4", f"{self.folder}/out.mp4"):
            for words in (
                f"redact plain.mp4 out.mp4 --save-tracks {other}",
                f"reframe plain.mp4 out.mp4 --plan {other}",
                f"track plain.mp4 out.mp4 --video {other}",
            ):
                with self.subTest(words):
                    said = self.refusal(f"{words} --tracks box.txt --force", 2)
                    self.assertIn("two outputs", said)

    def test_a_private_file_stays_private_when_it_is_replaced(self) -> None:
        self.write("out.jsonl", "old")
        (self.folder / "out.jsonl").chmod(0o600)
        self.addCleanup(os.umask, os.umask(0o022))
        self.spotter("track plain.mp4 out.jsonl --tracks box.txt --force")
        self.assertIn(b"objects", self.read("out.jsonl"))
        self.assertEqual((self.folder / "out.jsonl").stat().st_mode & 0o777, 0o600)

    def test_what_else_is_in_the_temporary_folder_does_not_matter(self) -> None:
        self.write("tmp/tracks.jsonl/other", "")
        self.write("tmp/spotter-plan.jsonl/other", "")
        self.enterContext(mock.patch.dict(os.environ, TMPDIR=str(self.folder / "tmp")))
        self.spotter(f"redact plain.mp4 hidden.mp4 {HIDE}")
        self.spotter("reframe plain.mp4 framed.mp4 --tracks box.txt")
        self.assertEqual(len(self.files("tmp")), 2)

    def test_a_chain_must_give_video(self) -> None:
        self.assertIn(
            "give video", self.refusal(f"render plain.mp4 out.mp4 {CASCADE} spotexport", 2)
        )

    def test_a_label_that_can_never_match_is_an_error(self) -> None:
        for words in (
            f"redact plain.mp4 out.mp4 {CASCADE} labels=faces",
            f"render plain.mp4 out.mp4 {CASCADE} spotoverlay labels=faces",
            f"render plain.mp4 out.mp4 {CASCADE} spoteffect labels=faces",
        ):
            with self.subTest(words):
                self.assertIn('"faces"', self.refusal(words, 2))

    def test_what_is_no_video_is_refused_by_name(self) -> None:
        self.ffmpeg("-i plain.mp4 -vn sound.m4a")
        self.write("empty.mp4", "")
        self.write("text.mp4", "These are no pictures.\n" * 9)
        for name in ("missing.mp4", "empty.mp4", "text.mp4", "sound.m4a"):
            with self.subTest(name):
                self.assertIn(name, self.refusal(f"redact {name} out.mp4 {HIDE}"))

    def test_an_input_that_is_cut_short_says_how_far_it_goes(self) -> None:
        self.ffmpeg("-i plain.mp4 -c copy plain.mkv -c:v mpeg4 plain.avi -frames:v 1 plain.jpg")
        for kind in ("mp4", "mkv", "avi", "jpg"):
            with self.subTest(kind):
                whole = self.read(f"plain.{kind}")
                self.write(f"cut.{kind}", whole[: len(whole) * 2 // 3])
                self.assertIn("cut short", self.refusal(f"redact cut.{kind} out.{kind} {HIDE}"))
        self.assertIn("66 %", self.spotter(f"redact cut.mp4 out.mp4 --partial {HIDE}", 1))
        self.assertIn(len(self.pictures("out.mp4")), range(FRAMES // 3, FRAMES))

    def test_a_disk_that_fills_leaves_no_output(self) -> None:
        self.ffmpeg("-i plain.mp4 -frames:v 1 plain.png")
        before = self.files()
        for source, output in (
            ("plain.mp4", "out.mp4"),
            ("plain.mp4", "out.mkv"),
            ("plain.png", "out.png"),
            ("plain.png", "out.jpg"),
        ):
            with self.subTest(output):
                words = ["render", source, output, "--tracks=box.txt", "spotoverlay"]
                done = self.execute("prlimit", "--fsize=4000", SPOTTER, *words)
                self.assertEqual((done.returncode, self.files()), (1, before), done.stderr)

    def test_a_terminal_gets_a_bar(self) -> None:
        terminal, stderr = pty.openpty()
        slowly = ["--tracks=box.txt", "identity", "sleep-time=60000"]
        with subprocess.Popen(
            [SPOTTER, "render", "plain.mp4", "out.mp4", *slowly], cwd=self.folder, stderr=stderr
        ):
            os.close(stderr)
            shown = b""
            with suppress(OSError), open(terminal, "rb", buffering=0) as screen:
                while more := screen.read(4096):
                    shown += more
        self.assertRegex(shown, b"(?s)Rendering.*%.*left.*Wrote")


class Interruptions(CommandCase):
    def interrupt(self, command: list, ready: Callable[[], object], number: int) -> tuple[int, str]:
        """On a film that is too long to end first."""
        self.ffmpeg("-stream_loop 999 -i plain.mp4 -an -c copy long.mp4")
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as job:
            deadline = time.monotonic() + PATIENCE
            while not ready() and job.poll() is None and time.monotonic() < deadline:
                time.sleep(0.02)
            job.send_signal(number)
            said = job.communicate(timeout=PATIENCE)[1]
        return job.returncode, said

    def has_written(self, pattern: str) -> bool:
        return any(path.stat().st_size > 20000 for path in self.folder.glob(pattern))

    def render(self, number: int, *more: str) -> tuple[int, str]:
        command = [SPOTTER, "render", "long.mp4", "out.mkv", *CASCADE.split(), "spoteffect", *more]
        return self.interrupt(command, lambda: self.has_written(".*.mkv"), number)

    def test_it_says_how_far_it_got_and_leaves_nothing(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number):
                status, said = self.render(number)
                self.assertEqual(status, 128 + number)
                self.assertRegex(said, r"Interrupted at \d+:\d\d\.\d of 16:")
                self.assertEqual(self.files(), ["box.txt", "long.mp4", "plain.mp4"])

    def test_partial_keeps_a_file_that_plays(self) -> None:
        self.assertEqual(self.render(signal.SIGINT, "--partial")[0], 130)
        self.assertGreater(len(self.pictures("out.mkv")), 5)

    def test_an_export_is_whole_when_it_is_killed(self) -> None:
        command = [PIPELINES / "export", "long.mp4", "out.jsonl"]
        status, _ = self.interrupt(command, lambda: self.has_written("out.jsonl"), signal.SIGKILL)
        frames = [json.loads(line)["frame"] for line in self.read("out.jsonl").splitlines()]
        self.assertEqual((status, frames), (-signal.SIGKILL, list(range(max(len(frames), 9)))))


class Folders(CommandCase):
    def test_a_bad_file_is_reported_and_the_rest_go_on(self) -> None:
        self.ffmpeg(f"-i {SAMPLES}/Megamind.avi -vf trim=start_frame=269 -frames:v 1 face.png")
        self.write("in/a/Zoë 1.PNG", self.read("face.png"))
        self.write("in/clip.mp4", self.plain)
        self.write("in/broken.jpg", "no picture")
        self.write("in/a video.jpg", self.plain)
        self.write("in/notes.txt", "Names and addresses")
        said = self.spotter(f"redact in out {CASCADE} {FILL}", 1)
        self.assertEqual(self.files("out"), ["a/Zoë 1.PNG", "clip.mp4"])
        for text in ("notes.txt.* left out", "error: .*broken.jpg", "Wrote 2 of 4 files"):
            self.assertRegex(said, text)
        white = [b"".join(self.pictures(n)[0]).count(255) for n in ("face.png", "out/a/Zoë 1.PNG")]
        self.assertGreater(white[1] - white[0], 100 * 100)


class Examples(CommandCase):
    def test_a_caption_is_taken_as_it_stands(self) -> None:
        self.write('-a "b" ! c.mp4', self.plain)
        self.output(PIPELINES / "caption", '-a "b" ! c.mp4', "out.mp4", '"Hi" ! nothing x="\\"')
        self.assertEqual(len(self.pictures("out.mp4")), FRAMES)

    def test_tracks_are_written_beside_a_window_or_a_marked_photograph(self) -> None:
        self.ffmpeg("-i plain.mp4 -frames:v 1 still.png")
        for words, frames in (
            ("plain.mp4 - --window", FRAMES),
            ("plain.mp4 - --window --video marked.mp4", FRAMES),
            ("still.png - --video marked.png", 1),
        ):
            with self.subTest(words):
                # Any sink that waits for its first picture will do for a window.
                window = "GST_PLUGIN_FEATURE_RANK=fakevideosink:MAX"
                lines = self.output(
                    "env", window, SPOTTER, "track", "--tracks=box.txt", *words.split()
                )
                self.assertEqual(lines.count(b'"id":1'), frames)

    def play_out(self, name: str) -> list[dict]:
        with socket.socket(type=socket.SOCK_DGRAM) as receiver:
            receiver.bind(("127.0.0.1", 0))
            receiver.settimeout(0.1)
            command = [PIPELINES / "playout", name, "127.0.0.1", str(receiver.getsockname()[1])]
            packets = []
            with subprocess.Popen(["timeout", str(PATIENCE), *command], cwd=self.folder) as job:
                while job.poll() is None:
                    with suppress(TimeoutError):
                        packets.append(receiver.recv(2048))
        self.assertEqual(job.returncode, 0)
        self.write("sent.ts", b"".join(packets))
        return self.probe("sent.ts")["streams"]

    def test_playout_sends_what_any_receiver_takes(self) -> None:
        self.ffmpeg("-i plain.mp4 -t 0.5 -map 0 -map 0:a -c:v prores_ks -c:a pcm_s24le master.mov")
        self.ffmpeg("-i plain.mp4 -t 0.5 -an 'no \"sound\".mp4'")
        self.ffmpeg("-i plain.mp4 -t 0.5 short.mp4")
        self.write("unknown.mp4", re.sub(b"mp4a", b"apac", self.read("short.mp4"), count=1))
        for name, sound in ("master.mov", ["aac"]), ('no "sound".mp4', []), ("unknown.mp4", []):
            with self.subTest(name):
                formats = [s.get("pix_fmt", s["codec_name"]) for s in self.play_out(name)]
                self.assertCountEqual(formats, ["yuv420p", *sound])


if __name__ == "__main__":
    unittest.main()
