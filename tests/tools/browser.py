# SPDX-License-Identifier: LGPL-2.1-or-later
"""Headless Chromium, driven over its debugging pipe, and a web server for it."""

import contextlib
import fcntl
import http.server
import json
import mimetypes
import os
import subprocess
import threading
from pathlib import Path
from typing import Any


def serve(folder: Path) -> http.server.HTTPServer:
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            """With ranges, without which a browser cannot seek."""
            path = folder / self.path.lstrip("/")
            if not path.is_file():
                self.send_error(404)
                return
            body = path.read_bytes()
            wanted = self.headers["Range"]
            start = int(wanted.removeprefix("bytes=").split("-")[0]) if wanted else 0
            self.send_response(206 if wanted else 200)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/plain")
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
            self.send_header("Content-Length", str(len(body) - start))
            self.end_headers()
            with contextlib.suppress(ConnectionError):  # A player hangs up when it seeks.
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
        self.events: set[str] = set()
        self.touch = False
        self.calls = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Runtime.enable")

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            chunk = os.read(self.answers, 1 << 16)
            if not chunk:
                raise RuntimeError("Chromium has gone")
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        answer = json.loads(message)
        self.events.add(answer.get("method"))
        return answer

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

    def until(self, condition: str) -> None:
        """Waits for it, and for the page to be drawn."""
        self.run(f"""new Promise((resolve, reject) => {{
            setTimeout(reject, 100_000, {json.dumps("Never true: " + condition)});
            const check = () => requestAnimationFrame(({condition}) ? resolve : check);
            check();
          }})""")

    def open(self, url: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=url)
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def resize(self, width: int, height: int, scale: int = 1) -> None:
        """A window that is small either way is a phone's, with a touch screen."""
        self.touch = min(width, height) < 500
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=scale,
            mobile=self.touch,
        )
        self.call("Emulation.setTouchEmulationEnabled", enabled=self.touch)
        self.until(f"innerWidth == {width} && innerHeight == {height}")

    def click(self, x: float, y: float) -> None:
        """With a finger on a phone."""
        self.run("window.clicked = false; onclick = () => { clicked = true; }")
        if self.touch:
            self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
            self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        else:
            for kind in ("mousePressed", "mouseReleased"):
                self.call(
                    "Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, x=x, y=y
                )
        self.until("clicked")

    def press(self, *keys: str) -> None:
        codes = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39}
        for key in keys:
            code = codes.get(key) or ord(key.upper())
            text = "\r" if key == "Enter" else "" if key in codes else key
            for kind in ("keyDown", "keyUp"):
                self.call(
                    "Input.dispatchKeyEvent",
                    type=kind,
                    key=key,
                    windowsVirtualKeyCode=code,
                    text=text,
                )

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.wait()
