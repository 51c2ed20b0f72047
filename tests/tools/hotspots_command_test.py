#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""What `spotter hotspots` writes, and what it refuses."""

import json
import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

PICTURES = "video/x-raw,width=160,height=96,framerate=25/1"
FRAMES = 20


def face(track: int, x: int = 10, **more: Any) -> dict[str, Any]:
    return {"id": track, "label": "face", "x": x, "y": 10, "width": 40, "height": 40, **more}


class Command(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.folder / "site"
        self.launch(
            f"videotestsrc num-buffers={FRAMES} ! {PICTURES} ! jpegenc ! avimux "
            "! filesink location=in.avi"
        )
        self.write_tracks([[face(1, name="Ann"), face(2, 100, name="Zoë Ng")]] * FRAMES)

    def launch(self, line: str) -> None:
        subprocess.run(["gst-launch-1.0", "-q", *line.split()], cwd=self.folder, check=True)

    def write_tracks(self, frames: list[list[dict[str, Any]]], cut: int = -1) -> None:
        lines = ({"frame": n, "cut": n == cut, "objects": each} for n, each in enumerate(frames))
        (self.folder / "in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))

    def spotter(self, *words: str) -> subprocess.CompletedProcess[str]:
        command = [os.environ["SPOTTER"], "hotspots", *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")

    def make(self, *words: str) -> str:
        done = self.spotter(*words)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def refusal(self, *words: str) -> str:
        before = sorted(self.folder.rglob("*"))
        done = self.spotter(*words)
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertEqual(sorted(self.folder.rglob("*")), before)
        return done.stderr

    def with_cards(self, text: str, encoding: str = "utf-8") -> list[str]:
        (self.folder / "cards.csv").write_bytes(text.encode(encoding))
        return ["in.avi", "site", "--tracks=in.jsonl", "--cards=cards.csv", "--force"]

    def cues(self) -> list[Any]:
        lines = (self.site / "tracks.vtt").read_text(encoding="utf-8").splitlines()
        return [json.loads(line) for line in lines if line.startswith("{")]

    def names_by_cue(self) -> list[Any]:
        return [
            (cue["frame"], [each.get("name") for each in cue["objects"]]) for cue in self.cues()
        ]

    def test_the_embedding_model_alone_is_not_used(self) -> None:
        (self.folder / "face-reidentification-retail-0095.xml").touch()
        self.enterContext(mock.patch.dict(os.environ, SPOTTER_MODEL_PATH=str(self.folder)))
        track = [os.environ["SPOTTER"], "track", "in.avi", "out.jsonl", "--detector=network"]
        if subprocess.run(track, cwd=self.folder, capture_output=True).returncode == 0:
            self.skipTest("The build has models of its own")
        self.assertIn("each card has one appearance", self.make("in.avi", "site"))

    def test_cards_are_read_as_they_are_typed_or_saved(self) -> None:
        for text in (
            'name,title,text\nzoë ng, The "Chief" ,"Tall; grey, and\nloud"',
            '\ufeffsep=;\r\nText;Notes;NAME;Title\r\n;;;\r\n"Tall; grey, and\r\nloud";x;Zoë Ng;'
            '"The ""Chief"""\r\n',
            'The cast\r\rname\ttitle\ttext\tlink\rZoë Ng\tThe "Chief"\t"Tall; grey, and\rloud"\r',
        ):
            with self.subTest(text):
                self.make(*self.with_cards(text))
                script = (self.site / "programme.js").read_text(encoding="ascii")
                (card,) = json.loads(script.partition("=")[2].rstrip(";\n"))["cards"]
                self.assertEqual(
                    [card["name"], card["title"], card["text"]],
                    ["Zoë Ng", 'The "Chief"', "Tall; grey, and\nloud"],
                )

    def test_each_fault_of_the_cards_is_named(self) -> None:
        text = self.refusal(
            *self.with_cards(
                "name,picture,link\nAnne,,\nAnn,gone.jpg,javascript:alert(1)\n"
                "ann,in.jsonl,www.example.org\nZoë Ng,,https://\n"
            )
        )
        for fault in (
            'line 2: nobody .* "Anne"',
            'line 3: the picture "gone.jpg" is not a file',
            r'line 3: the link "javascript:alert\(1\)"',
            'line 4: "ann" has a card on line 3',
            'line 4: the picture "in.jsonl" cannot be read',
            'line 4: the link "www.example.org"',
            'line 5: the link "https://"',
            'names there are "Ann", "Zoë Ng"',
        ):
            self.assertRegex(text, fault)

    def test_cards_that_could_be_misread_are_refused(self) -> None:
        for text, encoding, fault in (
            ("name,text\nZoë Ng,x\n", "cp1252", "line 2: .*UTF-8"),
            ("name,text\nAnn,Tall, grey\n", "utf-8", 'line 2: "grey" is beyond'),
            ('name,text\nAnn,"Red" to all\nZoë Ng,"x"\n', "utf-8", "line 2: .*double quote"),
            ('name,text\nAnn,"Tall\nZoë Ng,x\n', "utf-8", "line 2: .*double quote"),
            ("name,text,Text\n", "utf-8", "line 1: two columns"),
            ("Ann,Tall\n", "utf-8", "no row of headings"),
        ):
            self.assertRegex(self.refusal(*self.with_cards(text, encoding)), fault)

    def test_a_face_is_known_from_its_first_frame_to_the_end_of_its_shot(self) -> None:
        doubtful = face(2, 100, state="tentative")
        frames = [[face(1, state="tentative"), doubtful]] * 3 + [[face(1)]] * 3
        frames += [[face(1, name="Ann")]] * 2 + [[face(1)]] * 12
        self.write_tracks(frames, cut=15)
        self.make("in.avi", "site", "--tracks=in.jsonl")
        self.assertEqual(self.names_by_cue(), [(0, ["Ann"]), (15, [None])])

    def test_hindsight_puts_nobody_in_two_places(self) -> None:
        frames = [[face(1), face(2, 100, name="Ann")]] * 10 + [[face(1, name="Ann")]] * 10
        self.write_tracks(frames)
        self.make("in.avi", "site", "--tracks=in.jsonl")
        self.assertEqual(self.names_by_cue(), [(0, [None, "Ann"]), (10, ["Ann"])])

    def test_a_spot_rests_until_its_face_has_moved(self) -> None:
        self.write_tracks([[face(1, x)] for x in range(FRAMES)])
        self.make("in.avi", "site", "--tracks=in.jsonl")
        spots = [(cue["objects"][0]["x"], cue["duration"]) for cue in self.cues()]
        self.assertEqual(spots, [(0, 0.2), (5, 0.2), (10, 0.2), (15, 0.2)])

    def test_the_video_is_one_that_browsers_play(self) -> None:
        self.launch(
            f"videotestsrc num-buffers=5 ! {PICTURES},format=I422_10LE,interlace-mode=interleaved "
            "! avenc_prores ! qtmux name=mux ! filesink location=in.mov "
            "audiotestsrc num-buffers=8 ! avenc_ac3 ! mux."
        )
        # qtmux writes no rotation, so the video track's matrix gets a quarter turn here.
        movie = bytearray((self.folder / "in.mov").read_bytes())
        struct.pack_into(">5i", movie, movie.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
        (self.folder / "in.mov").write_bytes(movie)
        self.assertIn("upright", self.refusal("in.mov", "site", "--tracks=in.jsonl"))
        self.assertIn(": 5 frames", self.make("in.mov", "site"))
        found = subprocess.check_output(
            ["gst-discoverer-1.0", "-v", self.site / "video.mp4"], encoding="utf-8"
        )
        for fact in (
            r"video/x-h264.*chroma-format=\(string\)4:2:0, bit-depth-luma=\(uint\)8",
            r"audio/mpeg, mpegversion=\(int\)4",
            r"Width: 96\s+Height: 160",
            "Interlaced: false",
        ):
            self.assertRegex(found, fact)
        self.assertNotRegex(found, "rotate-[^0]")
        boxes = re.findall(b"moov|mdat", (self.site / "video.mp4").read_bytes())
        self.assertEqual(boxes[0], b"moov")

    def test_only_force_replaces_files_and_never_an_input_or_a_stranger(self) -> None:
        self.site.mkdir()
        (self.site / "notes.txt").write_text("Mine")
        self.make("in.avi", "site", "--tracks=in.jsonl")
        self.assertIn("--force", self.refusal("in.avi", "site"))
        self.assertIn("an input", self.refusal("site/video.mp4", "site", "--force"))
        self.write_tracks([[face(1, name="Eve")]] * FRAMES)
        self.make("in.avi", "site", "--tracks=in.jsonl", "--force")
        self.assertEqual(self.names_by_cue(), [(0, ["Eve"])])
        self.assertEqual((self.site / "notes.txt").read_text(), "Mine")

    def test_a_job_that_fails_leaves_nothing(self) -> None:
        self.assertIn("--gallery", self.refusal("in.avi", "site", "--cards=cards.csv"))
        self.assertIn("gone", self.refusal("in.avi", "site", "--gallery=gone"))
        whole = (self.folder / "in.avi").read_bytes()
        (self.folder / "in.avi").write_bytes(whole[: len(whole) // 2])
        self.assertIn("cut short", self.refusal("in.avi", "site"))

    def test_a_gallery_names_a_face_from_the_first_frame(self) -> None:
        portrait = f"filesrc location={os.environ['SPOT_SAMPLES']}/messi5.jpg ! jpegdec"
        crop = "videocrop left=170 right=258 top=40 bottom=202 ! videoscale"
        source = f"{portrait} ! {crop} ! video/x-raw,width=480,height=400"
        (self.folder / "cast").mkdir()
        self.launch(f"{source} ! jpegenc ! filesink location=cast/Leo.jpg")
        self.launch(
            f"{source} ! imagefreeze num-buffers=8 ! jpegenc ! avimux ! filesink location=in.avi"
        )
        done = self.spotter("in.avi", "site", "--gallery=cast")
        if "fetch-models" in done.stderr:
            self.skipTest("The models are missing")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(self.names_by_cue(), [(0, ["Leo"])])


if __name__ == "__main__":
    unittest.main()
