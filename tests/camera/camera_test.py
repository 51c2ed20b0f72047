#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""`spotter camera`, with a camera and a broker of its own."""

import base64
import http.server
import json
import os
import re
import shutil
import signal
import subprocess
import threading
import unittest
from pathlib import Path
from unittest import mock

from rig import BALL, BUILD, RULES, Rig, eventually
from soak import TOPIC, Soak

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = Path(os.environ.get("SPOT_SAMPLES", "/usr/share/doc/opencv-doc/examples/data"))
SECRET = "s3c@r#t"
EVENTS = "--events=events.jsonl"
needs_mqtt = unittest.skipIf(os.environ.get("SPOT_MQTT") == "false", "built without MQTT")


class CameraTest(unittest.TestCase):
    def setUp(self):
        self.rig = self.enterContext(Rig())

    def shell(self, line):
        done = subprocess.run(line, shell=True, cwd=self.rig.folder, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def clip(self, frames=50):
        ball = BALL.format(f"num-buffers={frames}")
        self.shell(f"gst-launch-1.0 -q {ball} ! jpegenc ! avimux ! filesink location=yard.avi")
        return "yard.avi"

    def refusal(self, *words):
        spotter = self.rig.spotter(*words)
        self.assertIn(spotter.wait(), (1, 2), spotter.lines)
        self.assertFalse(spotter.said("s3c"), spotter.lines)
        return "\n".join(spotter.lines)

    def test_a_file_plays_again_and_its_totals_go_on(self):
        (self.rig.folder / "events.jsonl").write_text('{"event":"earlier","sequence":0}\n')
        spotter = self.rig.spotter(self.clip(), *RULES, EVENTS, "--frames=tracks.jsonl")
        eventually(lambda: len(self.rig.events("cross")) >= 2 and self.rig.events("motion-started"))
        self.assertEqual(spotter.end(signal.SIGINT), 0)

        events = self.rig.events()
        self.assertEqual([event["sequence"] for event in events], list(range(len(events))))
        self.assertEqual([events[i]["event"] for i in (0, 1, -1)], ["earlier", "online", "offline"])
        self.assertEqual({event["source"] for event in events[1:]}, {"yard"})
        crossings = self.rig.events("cross")
        totals = [event["counts"]["gate"]["in"] for event in crossings]
        self.assertEqual(totals, list(range(1, len(crossings) + 1)))
        last = self.rig.events(name="tracks.jsonl")[-1]
        self.assertEqual(last["counts"]["gate"]["in"], len(crossings))
        self.assertEqual(last["counts"]["door"]["count"], len(last["counts"]["door"]["ids"]))

    def test_one_connection_prints_events_and_nobody_leaves_at_its_end(self):
        spotter = self.rig.spotter(self.clip(25), *RULES, "--connections=1", "--quiet")
        self.assertEqual(spotter.wait(), 0)
        *before, last = map(json.loads, spotter.lines)
        self.assertEqual((last["event"], last["reason"]), ("offline", "The stream ended."))
        self.assertNotIn(24, [event["frame"] for event in before if event["event"] == "leave"])

    def test_motion_jpeg_over_http_logs_in_and_is_seen_to_freeze(self):
        picture = self.shell(f"gst-launch-1.0 -q {BALL.format('num-buffers=1')} ! jpegenc ! fdsink")
        login = "Basic " + base64.b64encode(f"ann:{SECRET}".encode()).decode()
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"

        done = threading.Event()

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                allowed = self.headers["Authorization"] == login
                self.send_response(200 if allowed else 401)
                self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                self.wfile.write(part % (len(picture), picture) * 20 * allowed)
                done.wait(120 * allowed)

            def log_message(self, *_):
                pass

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        place = f"127.0.0.1:{server.server_port}/video?pwd=s3cret"
        self.addCleanup(done.set)
        once = ["find=motion", "--connections=1", "--timeout=2"]
        # libsoup does not free all of a request that fails.
        self.enterContext(mock.patch.dict(os.environ, LSAN_OPTIONS="detect_leaks=0"))
        spotter = self.rig.spotter(f"http://ann:{SECRET}@{place}", *once, EVENTS)
        self.assertEqual(spotter.wait(), 1, spotter.lines)
        done.set()
        self.assertEqual(
            [event.get("reason") for event in self.rig.events("online", "offline")],
            [None, "The stream is frozen."],
        )
        self.assertFalse(spotter.said("s3c"))
        self.assertIn("refuses the login", self.refusal(f"http://ann:s3cret@{place}", *once))

    def test_the_rtsp_example_stops_on_ctrl_c(self):
        self.rig.camera()
        example = self.rig.start(ROOT / "pipelines/rtsp-camera", self.rig.url, "tracks.jsonl")
        eventually(lambda: self.rig.events(name="tracks.jsonl"))
        self.assertEqual(example.end(signal.SIGINT), 0)

    def test_what_cannot_work_is_refused_at_once_though_the_camera_is_away(self):
        url = self.rig.url.replace("//", f"//ann:{SECRET}@")
        (self.rig.folder / "bad.conf").write_text(f"source={url}\npassword {SECRET}\n")
        for words, cause in (
            ([], "SOURCE is missing"),
            ([url, url], "one SOURCE"),
            ([url.removeprefix("rtsp://")], "not a file"),
            ([url.replace("#", "/")], "%2F"),
            (["bad.conf", "find=motion"], "no video"),
            (["--config=bad.conf"], "KEY=VALUE"),
            ([url, "zones=door:1,2,3"], "door"),
            ([url, "fnd=people"], "fnd"),
            ([url, "--name=a/b"], "name:"),
            ([url, "--timeout=4s"], "timeout:"),
            ([url, "--snapshot=5"], "needs a broker"),
            ([url, "--events=none/events.jsonl"], "cannot be written"),
            ([f"--sorce={url}"], "--sorce"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(*words))

    def test_lines_that_a_full_disk_loses_are_counted(self):
        spotter = self.rig.spotter(
            self.clip(3), "find=motion", "--connections=1", "--frames=/dev/full"
        )
        spotter.wait()
        self.assertTrue(spotter.said("has lost 3 lines"), spotter.lines)

    @needs_mqtt
    def test_a_short_soak(self):
        soak = Soak(self.rig, "--timeout=2")
        eventually(lambda: self.rig.events("cross"))
        for kill in (False, True):
            soak.break_camera(kill, 0)
            soak.break_broker(kill, 0)
        self.assertEqual(soak.stop(), 0)
        events = self.rig.events()
        self.assertIn("The stream is frozen.", [event.get("reason") for event in events])
        self.assertEqual([event["sequence"] for event in events], list(range(1, len(events) + 1)))
        totals = [int(total) for total in self.rig.values(f"{TOPIC}/lines/gate/in")]
        self.assertGreater(totals[-1], 0)
        eventually(lambda: self.rig.retained()[f"{TOPIC}/availability"] == b"offline")

    @needs_mqtt
    def test_home_assistant_finds_each_value_and_none_outlives_a_killed_process(self):
        self.rig.broker()
        zones = "zones=Küche {{+/#}}:0,0,192,0,192,144,0,144"
        spotter = self.rig.spotter(self.clip(), *RULES, zones, self.rig.mqtt)
        kitchen = f"{TOPIC}/zones/K%C3%BCche%20%7B%7B%2B%2F%23%7D%7D/motion"
        wanted = {f"{kitchen}/count": b"0", f"{kitchen}/occupancy": b"ON"}
        wanted |= {f"{TOPIC}/motion": b"ON", f"{TOPIC}/lines/gate/in": b"1"}
        eventually(lambda: set(wanted.items()) <= set(self.rig.messages()))
        spotter.end()

        availability, discovery = (
            f"{TOPIC}/availability",
            "homeassistant/device/spotter_yard/config",
        )
        eventually(lambda: self.rig.retained()[availability] == b"offline")
        retained = self.rig.retained()
        self.assertEqual(set(retained), {availability, discovery})
        device = json.loads(retained[discovery])
        self.assertEqual(device["availability_topic"], availability)
        self.assertTrue(device["device"]["identifiers"] and device["origin"]["name"])
        entities = {entity["state_topic"]: entity for entity in device["components"].values()}
        published = {topic for topic, _ in self.rig.messages()}
        self.assertEqual(published - set(entities), {availability, discovery, f"{TOPIC}/events"})
        self.assertEqual(len({entity["unique_id"] for entity in entities.values()}), 8)
        occupancy = entities[f"{kitchen}/occupancy"]
        self.assertEqual(occupancy["name"], "Küche {{+/#}} motion occupancy")
        self.assertEqual(occupancy["platform"], "binary_sensor")
        self.assertEqual(entities[f"{TOPIC}/lines/gate/out"]["state_class"], "total_increasing")

    @needs_mqtt
    def test_passwords_log_in_and_show_nowhere(self):
        rig = self.rig
        self.shell(f"touch users; mosquitto_passwd -b users bob '{SECRET}'")
        rig.broker("password_file users")
        rig.camera("ann", SECRET)
        url = rig.url.replace("//", f"//ann:{SECRET}@")
        broker = f"bob:s3c%40r%23t@127.0.0.1:{rig.broker_port}"
        (rig.folder / "secret").write_text(SECRET + "\r\n")
        (rig.folder / "lobby.conf").write_text(
            f"\ufeff# As Notepad saves it\r\n[camera]\r\nsource = {rig.url} \r\nusername=ann\r\n"
            f'password="{SECRET}"\r\nmqtt=127.0.0.1:{rig.broker_port}\r\nmqtt-username=bob\r\n'
            "mqtt-password-file=secret\r\nfind=motion\r\nbackground::min-area=0.01\r\n"
        )
        for name, words in (
            ("yard", [url, f"--mqtt={broker}", "--name=yard", "find=motion"]),
            ("lobby", ["--config=lobby.conf"]),
        ):
            spotter = rig.spotter(*words, EVENTS, GST_DEBUG="4,rtspsrc:6")
            topic = f"spotter/{name}/availability"
            eventually(lambda topic=topic: b"online" in rig.values(topic))
            listed = Path(f"/proc/{spotter.child.pid}/cmdline").read_text()
            self.assertEqual(spotter.end(signal.SIGTERM), 0)
            self.assertNotIn("s3c", str([listed, spotter.lines, rig.messages(), rig.events()]))
        wrong = [url.replace("ann", "bob"), "find=motion"]
        self.assertIn("refuses the login", self.refusal(*wrong, "--connections=1"))
        self.assertIn(
            "not authorised", self.refusal(*wrong, f"--mqtt={broker}".replace("bob", "eve"))
        )

    @needs_mqtt
    def test_a_brokers_second_address_is_tried(self):
        self.shell(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker "
            "-addext subjectAltName=DNS:broker.test -keyout broker.key -out broker.pem"
        )
        tls = "\ncertfile broker.pem\nkeyfile broker.key"
        for rules, options in (("", []), (tls, ["--mqtt-ca-file=broker.pem"])):
            broker = self.rig.broker("allow_anonymous true" + rules)
            spotter = self.rig.spotter(
                *[self.clip(2), "find=motion", *options],
                f"--mqtt=broker.test:{self.rig.broker_port}",
                LD_PRELOAD=str(BUILD / "tests/camera/libipv6-first.so"),
                ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
            )
            eventually(lambda: self.rig.values(f"{TOPIC}/events"))
            spotter.end()
            self.assertFalse(spotter.said("out of reach"), spotter.lines)
            self.rig.reader.end()
            broker.end()
            (self.rig.folder / "mosquitto.db").unlink()

    @needs_mqtt
    def test_a_snapshot_hides_faces_unless_told_otherwise(self):
        self.rig.broker()
        self.shell(
            f"gst-launch-1.0 -q filesrc location={SAMPLES}/messi5.jpg ! jpegdec "
            "! videocrop left=100 right=192 bottom=86 ! imagefreeze num-buffers=4 "
            "! video/x-raw,framerate=2/1 ! jpegenc ! avimux ! filesink location=face.avi"
        )
        detail = {}
        for name, options in (("hidden", []), ("clear", ["--snapshot-faces=clear"])):
            words = ["face.avi", "find=motion", self.rig.mqtt, f"--name={name}", "--snapshot=1"]
            spotter = self.rig.spotter(*words, *options)
            pictures = eventually(lambda name=name: self.rig.values(f"spotter/{name}/snapshot"))
            self.assertEqual(spotter.end(signal.SIGTERM), 0)
            (self.rig.folder / "snapshot.jpg").write_bytes(pictures[0])
            luma = self.shell("gst-launch-1.0 -q filesrc location=snapshot.jpg ! jpegdec ! fdsink")
            for part, left, top in (("eyes", 122, 90), ("shorts", 180, 225)):
                places = [256 * (top + y) + left + x for y in range(24) for x in range(24)]
                detail[name, part] = sum((luma[at] - luma[at + 1]) ** 2 for at in places)
        self.assertLess(detail["hidden", "eyes"], detail["clear", "eyes"] / 20)
        self.assertGreater(detail["hidden", "shorts"], detail["clear", "shorts"] / 2)

    def test_the_manuals_key_file_runs(self):
        manual = (ROOT / "docs/cameras.md").read_text()
        key_file = re.findall(r"```ini\n(.*?)```", manual, re.DOTALL)[0]
        (self.rig.folder / "lobby.conf").write_text(re.sub(r"(?m)^(mqtt|snapshot).*", "", key_file))
        self.shell(
            "gst-launch-1.0 -q videotestsrc num-buffers=1 ! video/x-raw,width=1280,height=720 "
            "! jpegenc ! avimux ! filesink location=lobby.avi"
        )
        spotter = self.rig.spotter("--config=lobby.conf", "lobby.avi", "--connections=1")
        self.assertEqual(spotter.wait(), 0, spotter.lines)
        self.assertEqual(self.rig.events()[0]["source"], "lobby")

    @unittest.skipUnless(shutil.which("systemd-analyze"), "needs systemd")
    def test_systemd_accepts_the_unit(self):
        unit = (BUILD / "tools/command/camera/spotter@.service").read_text()
        unit = re.sub(r"ExecStart=\S*/", f"ExecStart={BUILD}/tools/", unit)
        (self.rig.folder / "spotter@lobby.service").write_text(unit)
        said = self.shell("systemd-analyze verify --man=no ./spotter@lobby.service 2>&1")
        self.assertNotIn(b"spotter@", said)


if __name__ == "__main__":
    unittest.main()
