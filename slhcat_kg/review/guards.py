"""Keeping others out. Any user of the machine, and any page in a browser, can address loopback."""

import re
from secrets import compare_digest
from urllib.parse import urlencode

from flask import Response, abort, redirect, request
from werkzeug import Response as AnyResponse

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


def require_token(token: str) -> AnyResponse | None:
    """A browser brings it in the printed address, and from then on in a cookie."""

    def is_right(given: str | None, encoding: str = "utf-8") -> bool:
        return compare_digest((given or "").encode(encoding), token.encode())

    # Browsers send a host's cookies to all its ports, and two servers must not share one.
    cookie = "slhcat-kg-" + request.host.rpartition(":")[2].strip("]")
    if is_right(request.args.get("token")):
        if request.method != "GET" or request.path == "/sparql" or request.endpoint is None:
            return None
        others = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        response = redirect(request.base_url + f"?{others}" * bool(others), 303)
        response.set_cookie(cookie, token, httponly=True, samesite="Strict")
        return response
    # Werkzeug would take a token with "=" for parameters. WSGI gives a header's bytes as Latin-1.
    scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
    is_bearer = scheme.lower() == "bearer" and is_right(bearer.strip(" "), "latin-1")
    if not (is_bearer or is_right(request.cookies.get(cookie))):
        abort(
            401,
            "this server needs its token: open the address that `slhcat-kg serve` printed, or "
            "send the header `Authorization: Bearer TOKEN`",
        )
    return None


def confine(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")  # Back must not show settled items
    return response
