"""Real SPARQL servers on loopback, and a proxy that makes one misbehave."""

import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit
from urllib.request import Request, urlopen

import pytest

ROW_CAP = 40
GRAPH = "http://example.org/graph"
_VIRTUOSO = """
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 2000
MaxSortedTopRows = 100
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {cap}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, folder, port):
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            deadline = time.monotonic() + 120
            while True:
                assert server.poll() is None, f"{command[0]} stopped"
                assert time.monotonic() < deadline, f"{command[0]} did not start"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield
        finally:
            server.kill()


@contextmanager
def oxigraph(folder, dump):
    program, port = Path(sys.executable).with_name("oxigraph"), free_port()
    subprocess.run([program, "load", "-l", folder, "-f", dump], check=True, capture_output=True)
    with running(
        [program, "serve-read-only", "-l", folder, "-b", f"127.0.0.1:{port}"], folder, port
    ):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def virtuoso(folder, dump):
    if not shutil.which("virtuoso-t"):
        pytest.skip("needs Debian's virtuoso-opensource-7-bin")
    sql_port, http_port = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(
        _VIRTUOSO.format(sql_port=sql_port, http_port=http_port, cap=ROW_CAP)
    )
    shutil.copy(dump, folder / "dump.nt")
    with running(["virtuoso-t", "+foreground"], folder, http_port):
        load = f"exec=DB.DBA.TTLP_MT(file_to_string_output('dump.nt'), '', '{GRAPH}');"
        done = subprocess.run(
            ["isql-vt", f"127.0.0.1:{sql_port}", "dba", "dba", load],
            capture_output=True,
            check=True,
        )
        assert b"Error" not in done.stderr, done.stderr
        yield f"http://127.0.0.1:{http_port}/sparql"


@contextmanager
def proxy(upstream, meddle):
    """`meddle(number, body)` returns the status, headers and body to send in the answer's place."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            data = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
            form = parse_qs(data.decode() if data else urlsplit(self.path).query)
            requests.append(SimpleNamespace(method=self.command, form=form, headers=self.headers))
            request = Request(upstream + self.path[1:], data, {"Accept": self.headers["Accept"]})
            with urlopen(request) as answer:
                status, headers, body = meddle(len(requests), answer.read())
                headers = {
                    "Content-Type": answer.headers["Content-Type"],
                    "Content-Length": len(body),
                } | headers
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *arguments: None  # a client that gave up
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", requests
        finally:
            server.shutdown()
