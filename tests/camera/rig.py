# SPDX-License-Identifier: LGPL-2.1-or-later
"""An RTSP camera, a broker and `spotter camera` as processes on 127.0.0.1."""

import contextlib
import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

BUILD = Path(os.environ.get("SPOT_BUILD", "build")).resolve()
MOSQUITTO = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin") or "mosquitto"
# A ball that starts in the middle, and swings across the gate and into the door every 8 s.
BALL = "videotestsrc pattern=ball {} ! video/x-raw,format=I420,width=192,height=144,framerate=25/1"
RULES = ["find=motion", "lines=gate:140,144,140,0", "zones=door:0,0,192,0,192,144,0,144"]

T = TypeVar("T")


def eventually(look: Callable[[], T]) -> T:
    """Gives up after two minutes, which only a fault takes."""
    end = time.monotonic() + 120
    while not (found := look()):
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(0.02)
    return found


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Process:
    """Keeps the lines that it prints, through restarts."""

    def __init__(self, words: list[Any], folder: Path, ready: str = "", **variables: str) -> None:
        self.words, self.folder, self.ready = [str(word) for word in words], folder, ready
        self.variables = (
            os.environ
            | {"no_proxy": "127.0.0.1", "GST_PLUGIN_PATH": f"{BUILD}/plugins"}
            | {"GST_REGISTRY": f"{BUILD}/registry.bin"}
            | variables
        )
        self.lines: list[str] = []
        self.start()

    def start(self) -> None:
        before = len(self.lines)
        self.child = subprocess.Popen(
            self.words,
            cwd=self.folder,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        self.reader = threading.Thread(target=self.read)
        self.reader.start()
        if self.ready:
            eventually(lambda: any(self.ready in line for line in self.lines[before:]))

    def read(self) -> None:
        with self.child.stdout as output:
            for line in output:
                self.lines.append(line.rstrip("\n"))

    def said(self, text: str) -> bool:
        return any(text in line for line in self.lines)

    def wait(self) -> int:
        status = self.child.wait(120)
        self.reader.join()
        return status

    def end(self, number: int = signal.SIGKILL) -> int:
        self.child.send_signal(number)
        return self.wait()

    def freeze(self) -> None:
        self.child.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.child.send_signal(signal.SIGCONT)


class Rig(contextlib.ExitStack):
    """Ends its processes and removes its folder when it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.camera_port, self.broker_port, self.reader_port = (free_port() for _ in range(3))
        self.url = f"rtsp://127.0.0.1:{self.camera_port}/camera"
        self.mqtt = f"--mqtt=127.0.0.1:{self.broker_port}"

    def start(self, *words: Any, ready: str = "", **variables: str) -> Process:
        process = Process(list(words), self.folder, ready, **variables)
        self.callback(process.end)
        return process

    def camera(self, *login: str) -> Process:
        line = (
            f"( {BALL.format('is-live=true')} ! x264enc tune=zerolatency speed-preset=ultrafast "
            "threads=1 key-int-max=25 ! rtph264pay name=pay0 config-interval=-1 )"
        )
        server = BUILD / "tests/camera/rtsp-server"
        return self.start(server, self.camera_port, line, *login, ready="running")

    def broker(self, rules: str = "allow_anonymous true") -> Process:
        """`rules` are for spotter's listener. The reader's session outlasts the broker."""
        (self.folder / "mosquitto.conf").write_text(
            f"per_listener_settings true\nuser {getpass.getuser()}\nmax_queued_messages 0\n"
            "persistence true\nautosave_on_changes true\nautosave_interval 1\n"
            f"listener {self.reader_port} 127.0.0.1\nallow_anonymous true\n"
            f"listener {self.broker_port} 127.0.0.1\n{rules}\n"
        )
        broker = self.start(MOSQUITTO, "-c", "mosquitto.conf", ready=" running")
        session = [*self.subscriber(), "-c", "-i", "reader", "-q", "1"]
        subprocess.run([*session, "-E"], check=True)
        self.reader = self.start(*session)
        return broker

    def subscriber(self) -> list[str]:
        where = ["-h", "127.0.0.1", "-p", str(self.reader_port)]
        return ["mosquitto_sub", *where, "-t", "#", "-F", "%t %x"]

    def spotter(self, *words: Any, **variables: str) -> Process:
        return self.start(BUILD / "tools/spotter", "camera", *words, **variables)

    def messages(self) -> list[tuple[str, bytes]]:
        return parse_messages(self.reader.lines[:])

    def values(self, topic: str) -> list[bytes]:
        return [payload for name, payload in self.messages() if name == topic]

    def retained(self) -> dict[str, bytes]:
        """One more, on a topic that is subscribed to second, marks the end of the others."""
        where = ["-h", "127.0.0.1", "-p", str(self.reader_port)]
        subprocess.run(
            ["mosquitto_pub", *where, "-t", "$end", "-m", ".", "-r", "-q", "1"], check=True
        )
        late = self.start(*self.subscriber(), "-t", "$end", ready="$end")
        late.end()
        return dict(parse_messages(late.lines[:-1]))

    def events(self, *kinds: str, name: str = "events.jsonl") -> list[dict[str, Any]]:
        """The whole lines of the file, of these kinds or of all."""
        path = self.folder / name
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [line for line in map(json.loads, lines) if not kinds or line["event"] in kinds]


def parse_messages(lines: list[str]) -> list[tuple[str, bytes]]:
    pairs = (line.split(" ") for line in lines)
    return [(pair[0], bytes.fromhex(pair[1])) for pair in pairs if len(pair) == 2]
