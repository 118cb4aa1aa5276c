"""The review pages, without a server."""

import re
from html import unescape
from pathlib import Path

from slhcat_kg.review.app import create_app
from slhcat_kg.review.desk import Desk
from slhcat_kg.review.journal import Journal


def client_for(store):
    desk = Desk(store, Journal(Path("decisions.sssom.tsv")), 30)
    desk.warm_up()
    return create_app(desk, None).test_client()


def form_in(page):
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: unescape(value) for name, value in fields}
