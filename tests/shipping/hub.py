"""As much of the Hugging Face Hub as downloading a model and publishing a Space use."""

import hashlib
import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

COMMIT = "c0ffee00" * 5


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append((self.command, path, b""))
        if hub.files is None:
            self.reply({}, 404, {"X-Error-Code": "RepoNotFound"})
        elif "/resolve/" in path:
            self.send_file(path.split("/", 5)[5])
        elif "/tree/" in path:
            sizes = {name: len(content) for name, content in hub.files.items()}
            self.reply(
                [{"type": "file", "path": n, "size": s, "oid": "0"} for n, s in sizes.items()]
            )
        else:
            siblings = [{"rfilename": name} for name in hub.files]
            self.reply({"id": "someone/something", "sha": COMMIT, "siblings": siblings})

    def do_POST(self):
        hub, path = self.server, urlsplit(self.path).path
        body = self.rfile.read(int(self.headers["content-length"]))
        hub.requests.append((self.command, path, body))
        if "/preupload/" in path:
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            self.reply({"files": [file | mode for file in json.loads(body)["files"]]})
        else:
            hub.files = hub.files or {}
            url = f"{hub.url}/spaces/someone/something"
            self.reply({"url": url, "commitUrl": f"{url}/commit/{COMMIT}", "commitOid": COMMIT})

    def send_file(self, name):
        content = self.server.files[name]
        start = int(self.headers.get("range", "bytes=0-").removeprefix("bytes=").split("-")[0])
        self.send_response(206 if start else 200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[start : self.server.cut_at.get(name)])

    def reply(self, value, status=200, headers=None):
        self.send_response(status)
        for name, text in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


@contextmanager
def loopback_hub(home, files=None):
    """A Hub with one repository, and in `environment` what points a program at it alone."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        hub.files, hub.requests, hub.cut_at = files, [], {}
        hub.environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
            "HF_ENDPOINT": hub.url,
            "HF_HOME": str(home),
            "HF_TOKEN": "hf_test",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.shutdown()
