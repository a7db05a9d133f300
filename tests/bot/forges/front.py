"""The loopback server in front of each forge. It records every call, and injects faults."""

import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Call:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def is_git(self):
        return self.path.endswith(("/info/refs", "/git-upload-pack", "/git-receive-pack"))

    @property
    def is_write(self):
        return self.method != "GET" and not self.path.endswith(("/git-upload-pack", "/wit/wiql"))


@dataclass
class Reply:
    status: int
    # Bytes are sent as they are, and anything else as JSON.
    content: object = b""
    headers: dict = field(default_factory=dict)


# The connection is closed with no reply.
HANG_UP = Reply(0)


@dataclass
class Fault:
    pattern: str
    reply: Reply | None
    times: int
    # The forge handles the call, and then its reply is lost.
    lands: bool
    action: Callable[[], object] | None


class Front:
    def __init__(self, backend):
        self.backend = backend
        self.calls = []
        self.faults = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.front = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def reset(self):
        self.calls.clear()
        self.faults.clear()

    def fail(self, pattern, reply=None, *, times=1, lands=False, action=None):
        """On the next calls whose "METHOD target" matches, run `action` and give `reply`."""
        self.faults.append(Fault(pattern, reply, times, lands, action))

    @property
    def writes(self):
        return [f"{call.method} {call.path}" for call in self.calls if call.is_write]

    def answer(self, call):
        self.calls.append(call)
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, f"{call.method} {call.target}"):
                fault.times -= 1
                if fault.lands:
                    self.backend(call)
                if fault.action:
                    fault.action()
                if fault.reply:
                    return fault.reply
        return self.backend(call)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        reply = self.server.front.answer(Call(self.command, self.path, self.headers, self._body()))
        if reply is HANG_UP:
            self.close_connection = True
            return
        content, headers = reply.content, reply.headers
        if not isinstance(content, bytes):
            content, headers = json.dumps(content).encode(), {"Content-Type": "application/json", **headers}
        self.send_response(reply.status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def handle(self):
        # A client that timed out, or was killed, has gone.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass
