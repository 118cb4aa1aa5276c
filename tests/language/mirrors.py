"""A web server on loopback that stands for the hosts of the models, and can misbehave."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

COMMIT = "1" * 40


class _Handler(BaseHTTPRequestHandler):
    """It answers as a proxy too, and with the headers that the hub's client wants."""

    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        path, content = self._answer()
        self.server.fetched.append(self.path)
        fault = self.server.faults.get(path.rpartition("/")[2])
        changed = {"cut": content[: len(content) // 2], "garbled": b"?" * len(content)}
        with suppress(ConnectionError):
            self.wfile.write(changed.get(fault, content))

    def _answer(self):
        path = urlsplit(self.path).path
        content = self.server.files.get(path)
        self.send_response(404 if content is None else 200)
        if content is None:
            self.send_header("X-Error-Code", "EntryNotFound")
        content = content or b""
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return path, content

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    """Fill `files`, by path. `faults` gives a file's name "cut" or "garbled"."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.files, server.faults, server.fetched = {}, {}, []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def as_on_the_hub(name, folder):
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
    listing = {"id": name, "sha": COMMIT, "siblings": [{"rfilename": file} for file in files]}
    tree = [{"type": "file", "path": file, "size": len(files[file]), "oid": ""} for file in files]
    return {
        f"/api/models/{name}": json.dumps(listing).encode(),
        f"/api/models/{name}/revision/main": json.dumps(listing).encode(),
        **{f"/api/models/{name}/tree/{r}": json.dumps(tree).encode() for r in ("main", COMMIT)},
        **{f"/{name}/resolve/{r}/{file}": files[file] for file in files for r in ("main", COMMIT)},
    }
