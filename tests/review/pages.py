"""The review pages, without a server."""

import re
from html import unescape
from pathlib import Path

from slhcat_kg.review.app import create_app
from slhcat_kg.review.journal import Journal
from slhcat_kg.review.state import ServerState


def client_for(store):
    server_state = ServerState(store, Journal(Path("decisions.sssom.tsv")), 30)
    server_state.warm_up()
    return create_app(server_state, None).test_client()


def form_in(page):
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: unescape(value) for name, value in fields}
