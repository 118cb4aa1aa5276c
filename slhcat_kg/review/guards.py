"""Keeping other sites out. Any page that the curator's browser opens can address loopback."""

import re

from flask import Response, abort, request

_OWN_HOST = re.compile(r"(?i)(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_other_sites() -> None:
    """Browsers say where a request comes from. Programs such as curl say nothing, and may ask."""
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):  # a site's own name may have been pointed at this machine
        abort(403, "this server answers only as 127.0.0.1 or localhost")
    is_own_origin = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
    if not is_own_origin or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403, "requests from other sites are refused; enter the address in the address bar")


def confine(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")  # Back must not show settled items
    return response
