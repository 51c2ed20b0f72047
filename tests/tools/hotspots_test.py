#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Clicks on pipelines/hotspots.html in headless Chromium, over its debugging pipe."""

import fcntl
import http.server
import json
import os
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parents[2] / "pipelines" / "hotspots.html"
LABEL = '<b>"-->&amp;<img src=x onerror=alert(1)>'
FRAMES = 50


def make_site(folder: Path) -> None:
    """320x180 at 25 fps. Objects 1 and 2 swap sides after a second; 3 lies inside 1."""
    with open(folder / "in.jsonl", "w", encoding="utf-8") as lines:
        for frame in range(FRAMES):
            first, second = (20, 200) if frame < 25 else (200, 20)
            boxes = [(3, "eye", first + 10, 10), (1, "face", first, 60), (2, LABEL, second, 60)]
            objects = [
                {"id": number, "label": label, "x": x, "y": 50, "width": side, "height": side}
                for number, label, x, side in boxes
                if frame < 40
            ]
            for named in objects[1:2]:
                named["name"] = "Ann"
            print(json.dumps({"frame": frame, "objects": objects}), file=lines)
    steps = (
        f"videotestsrc num-buffers={FRAMES} ! video/x-raw,format=I420,width=320,height=180,"
        "framerate=25/1 ! x264enc ! mp4mux ! filesink location=video.mp4",
        "filesrc location=video.mp4 ! decodebin ! spotimport location=in.jsonl "
        "! spotexport format=webvtt ! filesink location=tracks.vtt",
    )
    for step in steps:
        subprocess.run(["gst-launch-1.0", "-q", *step.split()], cwd=folder, check=True)
    (folder / "index.html").write_bytes(PAGE.read_bytes())


def serve(folder: Path) -> http.server.HTTPServer:
    files = {f"/{path.name}": path.read_bytes() for path in folder.iterdir()}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            """With ranges, without which a browser cannot seek."""
            body = files[self.path]
            wanted = self.headers["Range"]
            start = int(wanted.removeprefix("bytes=").split("-")[0]) if wanted else 0
            self.send_response(206 if wanted else 200)
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
            self.send_header("Content-Length", str(len(body) - start))
            self.end_headers()
            self.wfile.write(body[start:])

        def log_message(self, *_: Any) -> None:
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class Browser:
    def __init__(self, profile: Path) -> None:
        commands, self.commands = os.pipe()
        self.answers, answers = os.pipe()
        # Chromium reads descriptor 3 and writes 4.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, answers)]
        options = [
            "--headless",
            "--remote-debugging-pipe",
            f"--user-data-dir={profile}",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        if os.geteuid() == 0:
            options.append("--no-sandbox")  # It does not start as root otherwise.
        self.process = subprocess.Popen(
            ["bash", "-c", f'exec chromium "$@" 3<&{ends[0]} 4>&{ends[1]}', "bash", *options],
            pass_fds=ends,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if name != "LD_PRELOAD"},
        )
        for end in (commands, answers, *ends):
            os.close(end)
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            chunk = os.read(self.answers, 1 << 16)
            if not chunk:
                raise RuntimeError("Chromium has gone")
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: Any) -> Any:
        self.calls += 1
        command = {"id": self.calls, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        if "error" in answer or "exceptionDetails" in answer["result"]:
            raise RuntimeError(answer)
        return answer["result"]

    def run(self, script: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        return answer["result"].get("value")

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.wait()


class HotSpots(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(cls.enterClassContext(scratch))
        make_site(folder)
        server = serve(folder)
        cls.addClassCleanup(server.server_close)
        cls.addClassCleanup(server.shutdown)
        cls.browser = Browser(folder / "profile")
        cls.addClassCleanup(cls.browser.close)
        cls.browser.call("Page.enable")
        cls.browser.call("Page.navigate", url=f"http://127.0.0.1:{server.server_port}/index.html")
        while cls.browser.receive().get("method") != "Page.loadEventFired":
            pass
        cls.browser.run("""
            addEventListener("hotspot", (event) => { window.picked = event.detail.id; });
            new Promise((resolve, reject) => {
              const check = () => !chooser.hidden ? reject("The page did not load its files")
                  : video.readyState >= 2 && track.readyState == 2 ? resolve()
                  : setTimeout(check, 10);
              check();
            })""")

    def pick(self, frame: int, x: int, y: int, window: tuple[int, int] = (800, 600)) -> Any:
        """The id that a real click on the pixel (x, y) of that frame picks."""
        self.browser.call(
            "Emulation.setDeviceMetricsOverride",
            width=window[0],
            height=window[1],
            deviceScaleFactor=1,
            mobile=False,
        )
        point = self.browser.run(f"""
            window.picked = null;
            document.querySelector("#close").click();
            video.pause();
            video.currentTime = {(frame + 0.5) / 25};
            new Promise((resolve) => video.addEventListener("seeked", resolve, {{ once: true }}))
              .then(() => new Promise(requestAnimationFrame))
              .then(() => {{
                const box = video.getBoundingClientRect();
                return {{ x: box.x + box.width * {x / 320}, y: box.y + box.height * {y / 180} }};
              }})""")
        for kind in ("mousePressed", "mouseReleased"):
            self.browser.call(
                "Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point
            )
        return self.browser.run("window.picked")

    def test_a_click_picks_what_is_there_after_seeks_both_ways(self) -> None:
        picks = [self.pick(frame, 60, 90) for frame in (0, 30, 24, 25, 45, 3)]
        self.assertEqual(picks, [1, 2, 1, 2, None, 1])

    def test_boxes_keep_their_edges_in_any_window(self) -> None:
        points = ((198, 80), (202, 80), (230, 108), (230, 112))
        for window in ((1400, 400), (400, 900)):
            picks = [self.pick(5, x, y, window) for x, y in points]
            self.assertEqual(picks, [None, 2, 2, None], window)

    def test_a_part_can_be_picked_inside_its_whole(self) -> None:
        self.assertEqual(self.pick(5, 35, 55), 3)

    def test_a_card_has_the_name_where_there_is_one(self) -> None:
        self.assertEqual(self.pick(5, 60, 90), 1)
        self.assertEqual(self.browser.run("card.querySelector('h2').textContent"), "Ann")

    def test_a_label_stays_text(self) -> None:
        self.assertEqual(self.pick(5, 230, 80), 2)
        title = "card.querySelector('h2')"
        self.assertEqual(
            self.browser.run(f"[card.hidden, {title}.textContent, {title}.childElementCount]"),
            [False, LABEL, 0],
        )


if __name__ == "__main__":
    unittest.main()
