"""The fake forum's wire: an HTTP server on loopback that can also fail as real ones do."""

import select
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl

from assistant.demo.forum.board import Reply, Request
from assistant.model.plumbing.clock import Clock

HANG = Reply(-1)
"""No answer, until the client gives up or `LONGEST_HANG` has passed."""
DROP = Reply(-2)
"""The connection closes with no answer."""
LONGEST_HANG = 2.0


class Server(socketserver.ThreadingTCPServer):
    """Not `HTTPServer`, which looks up its own host name and can take seconds over it."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, answer: Callable[[Request], Reply], clock: Clock, charset: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.clock, self.charset = answer, clock, charset
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode("ascii", errors="replace")
        headers = {name.lower(): value for name, value in self.headers.items()}
        form = dict(parse_qsl(sent, encoding=self.server.charset))
        reply = self.server.answer(Request(self.command, self.path, headers, form, self.server.clock.now()))
        if reply is HANG:
            select.select([self.connection], [], [], LONGEST_HANG)
        if reply.status < 0:
            return
        with suppress(OSError):  # The client may have been killed, or have had enough.
            self.send_response(reply.status)
            for name, value in {"Content-Length": str(len(reply.body)), **dict(reply.headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """The forum keeps its own record of requests."""
