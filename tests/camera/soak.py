#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Kills and freezes, in turn, the camera and the broker of `spotter camera`.

tests/camera/soak.py [FAULTS OF EACH, 50]
"""

import json
import random
import re
import signal
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from rig import RULES, Rig, eventually

TOPIC = "spotter/yard"


class Soak:
    def __init__(self, rig: Rig, *options: str) -> None:
        self.rig = rig
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.camera, self.broker = rig.camera(), rig.broker()
        self.spotter = rig.spotter(
            rig.url, *RULES, rig.mqtt, "--name=yard", "--events=events.jsonl", *options
        )
        eventually(lambda: self.availability() == b"online")

    def availability(self) -> bytes:
        return [b"", *self.rig.values(f"{TOPIC}/availability")][-1]

    def received(self) -> set[int]:
        return {json.loads(event)["sequence"] for event in self.rig.values(f"{TOPIC}/events")}

    def measure(self, name: str, done) -> None:
        start = time.monotonic()
        eventually(done)
        self.seconds[name].append(time.monotonic() - start)

    def break_camera(self, kill: bool, pause: float) -> None:
        """Until the broker's subscriber has been told."""
        fault = "killed" if kill else "frozen"
        self.camera.end() if kill else self.camera.freeze()
        self.measure(f"camera {fault}: offline", lambda: self.availability() == b"offline")
        time.sleep(pause)
        self.camera.start() if kill else self.camera.thaw()
        self.measure(f"camera {fault}: back", lambda: self.availability() == b"online")

    def break_broker(self, kill: bool, pause: float) -> None:
        """Until the subscriber has an event that happened while the broker was away."""
        self.broker.end() if kill else self.broker.freeze()
        before = len(self.rig.events())
        time.sleep(pause)
        # The camera's loss is an event, whatever the ball does.
        self.camera.end()
        self.camera.start()
        newest = eventually(lambda: self.rig.events()[before:])[-1]["sequence"]
        self.broker.start() if kill else self.broker.thaw()
        name = f"broker {'killed' if kill else 'frozen'}: back"
        self.measure(name, lambda: newest in self.received())
        eventually(lambda: self.rig.events("online", "offline")[-1]["event"] == "online")
        eventually(lambda: self.availability() == b"online")

    def resources(self) -> str:
        process = Path(f"/proc/{self.spotter.child.pid}")
        status = (process / "status").read_text()
        memory, threads = (
            re.findall(rf"{key}:\s*(\d+)", status)[0] for key in ("VmRSS", "Threads")
        )
        files = len(list((process / "fd").iterdir()))
        return f"{int(memory) / 1024:.1f} MB, {threads} threads, {files} files"

    def stop(self) -> int:
        status = self.spotter.end(signal.SIGTERM)
        eventually(lambda: self.rig.events()[-1]["sequence"] in self.received())
        return status


def main() -> None:
    faults = int(sys.argv[1]) if len(sys.argv) > 1 else 50
    chance = random.Random(0)
    with Rig() as rig:
        soak = Soak(rig, "--snapshot=10")
        for fault in range(faults):
            kill = fault % 2 == 0
            time.sleep(2)
            if fault % 5 == 0:
                print(f"after {fault} of each: {soak.resources()}", flush=True)
            soak.break_camera(kill, chance.uniform(0, 5))
            # Some outlast MQTT's keep-alive.
            soak.break_broker(kill, 25 if fault % 10 == 9 else chance.uniform(0, 5))
        time.sleep(2)
        print(f"after {faults} of each: {soak.resources()}")
        status = soak.stop()
        for name, seconds in sorted(soak.seconds.items()):
            print(f"{name}: median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s")
        events, crossings = rig.events(), rig.events("cross")
        totals = sum(int(rig.values(f"{TOPIC}/lines/gate/{way}")[-1]) for way in ("in", "out"))
        print(
            f"{len(events)} events, {len(events) - len(soak.received())} not received, "
            f"{int(rig.values(f'{TOPIC}/dropped')[-1])} counted as dropped; "
            f"{len(crossings)} crossings, totals of {totals}; exit status {status}"
        )


if __name__ == "__main__":
    main()
