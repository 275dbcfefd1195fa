"""An OpenAI-compatible server on loopback that plays a script, well or badly."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def event(delta, finish=None):
    chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
    return f"data: {json.dumps(chunk)}\n\n".encode()


END = [event({}, "stop"), b"data: [DONE]\n\n"]


def words(text):
    return [event({"content": text[at : at + 3]}) for at in range(0, len(text), 3)]


def says(text):
    return 200, [event({"role": "assistant", "content": None}), *words(text), *END]


def calls(name, arguments, preface=""):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    parts = [{"index": 0, "id": "call_a", "function": {"name": name, "arguments": ""}}]
    parts += [{"index": 0, "function": {"arguments": letter}} for letter in text]
    return 200, [*words(preface), *(event({"tool_calls": [part]}) for part in parts), *END]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append({"path": self.path, "headers": self.headers, **body})
        status, chunks = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        with suppress(OSError):
            self.send_response(status)
            self.send_header("location", f"{server.url}/elsewhere")
            self.end_headers()
            for chunk in chunks:
                if isinstance(chunk, threading.Event):
                    chunk.wait(60)
                else:
                    self.wfile.write(chunk)
        server.hung_up.set()

    def log_message(self, *_):
        pass


class LlmServer(ThreadingHTTPServer):
    """Each request takes the next of `script`, and the last repeats. An `Event` in one waits."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests = [], []
        self.gate, self.hung_up = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.gate.set()
        self.shutdown()
        self.server_close()
