"""A web server on loopback, whose pages, headers and faults a test sets."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        if "slow" in self.path:
            self.server.go_on.wait()
        body = self.server.pages.get(self.path)
        if body is None:
            self.send_error(403 if "private" in self.path else 404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.has_ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start + 100 * ("cut" in self.path)))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        for name, value in self.server.headers_of(body).items():
            self.send_header(name, value)
        self.end_headers()
        stop = self.server.stops.pop(self.path, None)
        with suppress(ConnectionError):
            self.wfile.write(body[start:stop])
        if stop:
            time.sleep(0.2)  # the client takes in what was sent
            self.server.pages |= self.server.next_pages

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """`stops` has the byte at which a page's next download breaks off. The `next_pages` are served from then on.

    A page with "slow" in its name answers once `go_on` is set.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.requests, server.host = {}, [], f"127.0.0.1:{server.server_port}"
        server.stops, server.next_pages, server.has_ranges, server.headers_of = {}, {}, False, lambda body: {}
        server.go_on = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()
