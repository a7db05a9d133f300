"""Serves the fake over TLS, on a socket that may live in another network namespace."""

import contextlib
import json
import re
import socket
import ssl
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

import trustme

from tests.lab.azure.manager import ResourceManager
from tests.lab.azure.service import Reply


@contextlib.contextmanager
def serve(listener, authority_file):
    """Yield a ResourceManager that answers on `listener`. Its throw-away CA is written to the file."""
    host, port = listener.getsockname()
    authority = trustme.CA()
    authority.cert_pem.write_to_path(authority_file)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(tls)
    server = _Server(listener, tls, ResourceManager(f"https://{host}:{port}"))
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield server.manager
    finally:
        server.shutdown()


class _Server(ThreadingHTTPServer):
    def __init__(self, listener, tls, manager):
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.tls = tls
        self.manager = manager

    def finish_request(self, request, client_address):
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # The provider drops idle connections without notice.
        with contextlib.suppress(OSError), self.tls.wrap_socket(request, server_side=True) as connection:
            super().finish_request(connection, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def answer(self):
        reply = self._reply()
        content = b"" if reply.body is None else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_PATCH = do_POST = do_DELETE = answer

    def log_message(self, format, *arguments):
        """The manager keeps the log."""

    def _reply(self):
        path, _, query = self.path.partition("?")
        path = re.sub("/+", "/", unquote(path)).rstrip("/")
        content = self._content()
        body = json.loads(content) if content and "json" in self.headers.get("Content-Type", "") else None
        try:
            return self.server.manager.answer(self.command, path, dict(parse_qsl(query)), body)
        except Exception:
            # The provider would retry a 500 for minutes. A 400 brings the fault into the test's message.
            return Reply(400, {"error": {"code": "FaultInTheFake", "message": traceback.format_exc()}})

    def _content(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        content = b""
        while size := int(self.rfile.readline(), 16):
            content += self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()
        return content
