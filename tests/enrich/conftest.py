import pytest

from tests.enrich.worlds import World


@pytest.fixture
def world(store):
    return World(store)
