# SPDX-License-Identifier: LGPL-2.1-or-later
"""Serves ./weights on 127.0.0.1, well or badly as the path says, for two minutes at most.

Prints its port and a port that refuses connections. Each request's path is added to ./requests.
"""

import http.server
import socket
import threading
import time
from pathlib import Path

WEIGHTS = Path("weights").read_bytes()
HALF = len(WEIGHTS) // 2
both_clients = threading.Barrier(2, timeout=30)


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        with open("requests", "a", encoding="utf-8") as requests:
            print(self.path, file=requests)
        if self.path == "/silent":
            self.rfile.read()
        elif self.path == "/absent":
            self.send_error(404)
        elif self.path == "/moved":
            self.send_response(302)
            self.send_header("Location", "/good")
            self.end_headers()
        else:
            self.send_weights()

    def send_weights(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()
        self.wfile.write(WEIGHTS[:HALF])
        if self.path == "/together":
            both_clients.wait()
        if self.path == "/stalled":
            self.rfile.read()
        elif self.path == "/wrong":
            self.wfile.write(bytes(len(WEIGHTS) - HALF))
        elif self.path != "/short":
            self.wfile.write(WEIGHTS[HALF:])

    def log_message(self, *_):
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
deaf = socket.socket()
deaf.bind(("127.0.0.1", 0))
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, deaf.getsockname()[1], flush=True)
time.sleep(120)
