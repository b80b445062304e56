"""A small HTTP server for tests."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: object = ""  # text, bytes, JSON, or an iterator of bytes to send one by one
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    service: str  # the first part of the path
    path: str
    asked: dict  # the query string, or the JSON body
    headers: object


@contextmanager
def serve(answer, tls=None):
    """Runs `answer(Request) -> Reply` on a free loopback port, and yields host:port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            asked = json.loads(sent) if sent else dict(parse_qsl(url.query))
            reply = answer(Request(url.path.split("/")[1], url.path, asked, self.headers))
            body, kind = reply.body, "text/html; charset=utf-8"
            if isinstance(body, dict | list):
                body, kind = json.dumps(body), "application/json"
            body = body.encode() if isinstance(body, str) else body
            with suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in {"Content-Type": kind, **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.writelines([body] if isinstance(body, bytes) else body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
