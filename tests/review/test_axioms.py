from slhcat_kg.enrich import enrich
from tests.enrich.worlds import World
from tests.helpers import iri


def test_the_class_page_lists_the_axioms(serve, store):
    world = World(store)
    world.teach("{} births", "Person", ":born", range(1900, 1905), int)
    enrich(world.aligned(), store=store)
    page = serve().request("/class", iri=iri("1900 births"))
    assert "“{} births” holds in 4 other categories" in page.text
