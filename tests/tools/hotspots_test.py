#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes a page with `spotter hotspots`, and uses it in headless Chromium."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import Browser, serve

MARKUP = '<b>"-->&amp;</script><img src=x onerror=alert(1)>'
DESKTOP, PHONE, PHONE_ON_ITS_SIDE = (1280, 720), (360, 640), (740, 360)


def objects_of(frame: int) -> list[dict[str, Any]]:
    """On 320x180 at 25 frames a second."""

    def square(track: int, x: int, y: int, side: int, **more: Any) -> dict[str, Any]:
        return {"id": track, "label": "face", "x": x, "y": y, "width": side, "height": side, **more}

    if frame < 40:  # Two swap sides after a second, and one has a part.
        first, second = (20, 200) if frame < 25 else (200, 20)
        return [
            square(3, first + 10, 50, 10, label="eye"),
            square(1, first, 50, 60, name="Ann"),
            square(2, second, 50, 60, label=MARKUP),
        ]
    if 100 <= frame < 110:  # A close-up.
        return [square(4, 140, 0, 180, name="Ann")]
    if 110 <= frame < 120:  # A wide shot.
        return [square(5, 100, 80, 8, name="Zoë"), square(6, 112, 80, 8), square(7, 0, 0, 8)]
    return []


def make_site(folder: Path) -> Path:
    lines = (json.dumps({"frame": frame, "objects": objects_of(frame)}) for frame in range(125))
    (folder / "in.jsonl").write_text("\n".join(lines) + "\n")
    quoted = MARKUP.replace('"', '""')
    (folder / "cards.csv").write_text(
        "name,title,text,picture,link\n"
        f'zoë,"{quoted}","{quoted}",zoe.png,\n'
        'Ann,Ann Lee,"The captain,\nretired",,https://www.example.org/ann?a=1&b=2\n',
        encoding="utf-8",
    )
    for line in (
        "videotestsrc num-buffers=125 pattern=red ! video/x-raw,width=320,height=180,framerate=25/1"
        " ! jpegenc ! avimux ! filesink location=in.avi",
        "videotestsrc num-buffers=1 ! pngenc ! filesink location=zoe.png",
    ):
        subprocess.run(["gst-launch-1.0", "-q", *line.split()], cwd=folder, check=True)
    command = [os.environ["SPOTTER"], "hotspots", "in.avi", "site", "--title", MARKUP]
    subprocess.run([*command, "--tracks=in.jsonl", "--cards=cards.csv"], cwd=folder, check=True)
    return folder / "site"


class HotSpots(unittest.TestCase):
    browser: Browser
    site: Path
    url: str

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(cls.enterClassContext(scratch))
        cls.site = make_site(folder)
        server = serve(cls.site)
        cls.addClassCleanup(server.server_close)
        cls.addClassCleanup(server.shutdown)
        cls.url = f"http://127.0.0.1:{server.server_port}/index.html"
        cls.browser = Browser(folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.open(self.url)
        self.browser.resize(*DESKTOP)

    def tearDown(self) -> None:
        self.assertNotIn("Runtime.exceptionThrown", self.browser.events)

    def open(self, url: str) -> None:
        self.browser.open(url)
        self.browser.until("$('#player').ariaBusy == 'false' && $('video').readyState >= 2")
        self.browser.run("addEventListener('hotspot', ({detail}) => { picked = detail.id; })")

    def open_with(self, name: str, old: str, new: str) -> None:
        """The page after one of its files has been edited."""
        path = self.site / name
        text = path.read_text(encoding="utf-8")
        self.addCleanup(path.write_text, text, encoding="utf-8")
        path.write_text(text.replace(old, new), encoding="utf-8")
        self.open(self.url)

    def seek(self, frame: int) -> None:
        self.browser.run(f"""new Promise((resolve) => {{
            $("video").addEventListener("seeked", resolve);
            $("video").pause();
            $("video").currentTime = {(frame + 0.5) / 25};
          }})""")

    def boxes(self, selector: str) -> Any:
        """Of those that are shown."""
        return self.browser.run(f"""[...document.querySelectorAll("{selector}")]
            .map((each) => each.getBoundingClientRect().toJSON()).filter((box) => box.width)""")

    def texts(self, selector: str) -> Any:
        return self.browser.run(
            f"""[...document.querySelectorAll("{selector}")].map((each) => each.textContent)"""
        )

    def click(self, selector: str, across: float = 0.5, down: float = 0.5) -> None:
        box = self.boxes(selector)[0]
        self.browser.click(box["x"] + across * box["width"], box["y"] + down * box["height"])

    def pick(self, frame: int, x: int, y: int) -> Any:
        """The id that a real click or touch on the pixel (x, y) of that frame picks."""
        self.browser.run("window.picked = null; $('#close').click()")
        self.seek(frame)
        self.click("video", x / 320, y / 180)
        return self.browser.run("$('video').pause(); picked")

    def assert_card_clear_of_picture(self) -> None:
        (card,), (video,) = self.boxes("#card"), self.boxes("video")
        self.assertTrue(card["left"] >= video["right"] or card["top"] >= video["bottom"])
        width, height = self.browser.run("[innerWidth, innerHeight]")
        for box in (card, video):
            self.assertTrue(box["x"] >= 0 and box["right"] <= width + 0.5, box)
            self.assertTrue(box["y"] >= 0 and box["bottom"] <= height + 0.5, box)
            self.assertGreater(min(box["width"], box["height"]), 200)

    def test_a_click_picks_what_is_there_after_seeks_both_ways(self) -> None:
        picks = [self.pick(frame, 60, 90) for frame in (0, 30, 24, 25, 45, 3)]
        self.assertEqual(picks, [1, 2, 1, 2, None, 1])

    def test_boxes_keep_their_edges_in_any_window(self) -> None:
        points = ((198, 80), (202, 80), (230, 108), (230, 112))
        for window in ((1400, 520), (600, 900)):
            self.browser.resize(*window)
            self.assertEqual([self.pick(5, x, y) for x, y in points], [None, 2, 2, None], window)

    def test_a_part_can_be_picked_inside_its_whole(self) -> None:
        self.assertEqual(self.pick(5, 35, 55), 3)

    def test_a_card_has_its_row_and_jumps_to_other_appearances(self) -> None:
        self.pick(5, 60, 90)
        self.assertEqual(
            self.texts("#title, #text, #link span, #appearances span"),
            ["Ann Lee", "The captain,\nretired", "More at example.org", "0:00", "0:04"],
        )
        self.assertEqual(self.browser.run("$('#link').href"), "https://www.example.org/ann?a=1&b=2")
        self.browser.until("$('#portrait .drawn')")
        red, green, *_ = self.browser.run(
            "[...$('#portrait canvas').getContext('2d').getImageData(9, 9, 1, 1).data]"
        )
        self.assertGreater(red - green, 150)
        self.click("#appearances li:last-child")
        self.browser.until("$('#appearances li:last-child button').ariaCurrent == 'true'")
        self.assertEqual(self.browser.run("Math.floor($('video').currentTime * 25)"), 100)
        self.assertEqual(self.texts(".spot[aria-expanded=true]"), ["Ann Lee"])

    def test_the_cast_is_in_the_order_of_the_cards(self) -> None:
        self.assertEqual(self.texts("#cast strong"), [MARKUP, "Ann Lee"])
        self.click("#cast button")
        self.browser.until("$('#portrait img')?.naturalWidth > 0")
        self.assertEqual(self.boxes("#link"), [])

    def test_a_stranger_gets_no_number(self) -> None:
        self.assertEqual(self.pick(115, 116, 84), 6)
        self.assertEqual(self.texts("#title, #subtitle"), ["Also appearing", "1 appearance"])

    def test_users_text_stays_text(self) -> None:
        self.pick(5, 230, 80)
        self.assertEqual(self.texts("title, h1, #title"), [MARKUP] * 3)
        self.pick(115, 104, 84)
        self.assertEqual(self.texts(".spot[aria-expanded=true], #title, #text"), [MARKUP] * 3)
        self.assertEqual(self.texts("b, img[onerror]"), [])

    def test_only_a_web_address_is_a_link(self) -> None:
        self.open_with("programme.js", "https:", "javascript:")
        self.assertEqual(self.pick(5, 60, 90), 1)
        self.assertEqual(self.boxes("#link"), [])

    def test_a_served_page_follows_a_replaced_track(self) -> None:
        self.open_with("tracks.vtt", '"Ann"', '"Eve"')
        self.pick(5, 60, 90)
        self.assertEqual(self.texts("#title"), ["Eve"])

    def test_a_damaged_track_is_reported(self) -> None:
        self.open_with("tracks.vtt", "WEBVTT", "")
        self.assertEqual(len(self.boxes("#fault")), 1)

    def test_it_works_from_the_disk(self) -> None:
        self.open((self.site / "index.html").as_uri())
        self.assertEqual(self.pick(30, 230, 80), 1)
        self.browser.until("$('#portrait .drawn')")

    def test_every_target_suits_a_finger(self) -> None:
        for window in (PHONE, PHONE_ON_ITS_SIDE):
            self.browser.resize(*window)
            picks = [self.pick(115, x, y) for x, y in ((108, 90), (113, 90), (16, 16))]
            self.assertEqual(picks, [5, 6, 7], window)
            self.pick(5, 60, 90)
            self.seek(115)
            (video,) = self.boxes("video")
            for spot in self.boxes(".spot"):
                self.assertTrue(spot["x"] >= video["x"] and spot["y"] >= video["y"])
            for box in self.boxes("button, a, input"):
                self.assertGreaterEqual(round(min(box["width"], box["height"]), 2), 44)

    def test_the_card_covers_no_face(self) -> None:
        for window in (DESKTOP, PHONE, PHONE_ON_ITS_SIDE):
            with self.subTest(window):
                self.browser.resize(*window)
                self.assertEqual(self.pick(105, 230, 90), 4)
                self.assert_card_clear_of_picture()

    def test_full_screen_keeps_the_spots_and_the_card(self) -> None:
        self.click("#fullscreen")
        self.browser.until("document.fullscreenElement && $('.immersive')")
        self.assertEqual(self.boxes("video")[0]["width"], self.browser.run("innerWidth"))
        self.assertEqual(self.pick(105, 230, 90), 4)
        self.assert_card_clear_of_picture()
        self.browser.press("f")
        self.browser.until("!document.fullscreenElement")

    def test_the_keyboard_does_it_all(self) -> None:
        focus = "document.activeElement.ariaLabel"
        self.browser.press("Tab")
        self.assertEqual(self.browser.run(focus), "Ann Lee")
        self.browser.press("Enter", "Escape")
        self.assertEqual((self.boxes("#card"), self.browser.run(focus)), ([], "Ann Lee"))
        # Past the close button, the link and the first appearance.
        self.browser.press("Enter", "Tab", "Tab", "Tab", "Tab", " ")
        state = "[Math.floor($('video').currentTime), $('video').muted, $('video').paused]"
        self.assertEqual(self.browser.run(state), [4, False, True])
        self.browser.press("ArrowLeft", "m")
        self.assertEqual(self.browser.run(state), [0, True, True])
        self.browser.press("k")
        self.browser.until("$('video').played.length")


if __name__ == "__main__":
    unittest.main()
