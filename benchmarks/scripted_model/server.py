"""The scripted model over HTTP. A test can replace any reply, or make the server refuse."""

import json
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.scripted_model import planning, reports, writing
from benchmarks.scripted_model.reading import Request
from tutorgraph.text.measures import count_tokens

CHUNK_CHARACTERS = 200


@dataclass
class Refusal:
    status: int
    code: str


def usual_reply(request: Request) -> str | dict:
    answer = vars(planning).get(request.task) or vars(reports).get(request.task) or vars(writing).get(request.task)
    return answer(request) if answer else {"status": "ready"} if "doctor_json" in request.text else "OK, ready."


def as_text(reply: str | dict) -> str:
    return reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def text_of(message: dict) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def as_events(completion: dict, with_usage: bool) -> bytes:
    """The completion as a stream: its text in pieces, then its end, then its usage."""
    text, head = completion["choices"][0]["message"]["content"], completion | {"object": "chat.completion.chunk"}
    pieces = [text[start : start + CHUNK_CHARACTERS] for start in range(0, len(text), CHUNK_CHARACTERS)]
    choices = [{"delta": {"role": "assistant", "content": piece}, "finish_reason": None} for piece in pieces]
    choices.append({"delta": {}, "finish_reason": completion["choices"][0]["finish_reason"]})
    chunks = [head | {"choices": [{"index": 0} | choice], "usage": None} for choice in choices]
    chunks += [head | {"choices": []}] if with_usage else []
    return "".join(f"data: {event}\n\n" for event in (*map(json.dumps, chunks), "[DONE]")).encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.send(200, {"object": "list", "data": [{"id": "scripted", "object": "model"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request("\n".join(map(text_of, body.get("messages", []))), body)
        reply = self.server.reply_to(request)
        if isinstance(reply, Refusal):
            self.send(reply.status, {"error": {"message": reply.code, "type": reply.code, "code": reply.code}})
            return
        sent, received = count_tokens(request.text), count_tokens(text := as_text(reply))
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        usage = {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
        head = {"id": "scripted", "object": "chat.completion", "created": 0, "model": body.get("model")}
        completion = head | {"choices": [choice], "usage": usage}
        with_usage = body.get("stream_options", {}).get("include_usage")
        self.send(200, as_events(completion, with_usage) if body.get("stream") else completion)

    def send(self, status, value):
        is_stream = isinstance(value, bytes)
        content = value if is_stream else json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def handle(self):
        with suppress(ConnectionError):  # clients are killed on purpose
            super().handle()

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, port: int = 0, remember: bool = True):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.remember, self.lock = remember, threading.Lock()
        self.calls: list[Request] = []  # those that were answered
        self.scripts: dict[str, list] = {}
        self.refusal: Refusal | None = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def script(self, task: str, reply: Callable | str | dict | Refusal, times: int = -1):
        """`reply` may be a function of the request and the usual reply. The task "*" is any task."""
        self.scripts[task] = [reply, times]

    def run_out_of_credit(self, at: str = "*"):
        def refuse(*_):
            self.refusal = Refusal(429, "insufficient_quota")
            return self.refusal

        self.script(at, refuse, times=1)

    def top_up(self):
        self.refusal = None

    def reply_to(self, request: Request):
        reply, scripted = self.refusal or usual_reply(request), None
        with self.lock:
            script = self.scripts.get(request.task) or self.scripts.get("*")
            if script and script[1] and not self.refusal:
                scripted, script[1] = script[0], script[1] - 1
        if scripted is not None:
            reply = scripted(request, reply) if callable(scripted) else scripted
        if self.remember and not isinstance(reply, Refusal):
            self.calls.append(request)
        return reply

    def asked(self, task: str) -> list[Request]:
        return [call for call in self.calls if call.task == task]

    @property
    def repeated_calls(self) -> list[str]:
        counts = Counter((call.task, json.dumps(call.body["messages"])) for call in self.calls)
        return [task for (task, _), count in counts.items() if count > 1]
