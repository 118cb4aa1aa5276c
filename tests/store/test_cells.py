import random

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Store, Triple

from slhcat_kg.store.cells import cells_of, iri_in, literal_in

THING = NamedNode("http://example.org/é")


def test_cells_say_what_the_terms_do():
    chance, store = random.Random(0), Store()
    letters = 'a1 "\\\t\n\r<>@^_\x01\x85\u2028é'
    texts = ["".join(chance.choices(letters, k=chance.randrange(6))) for _ in range(300)]
    kinds = {}, {"language": "en-gb"}, {"datatype": THING}
    values = [Literal(text, **chance.choice(kinds)) for text in texts]
    values += [*map(Literal, (1, -2.5, True)), THING, BlankNode(), Triple(THING, THING, THING)]
    store.extend(Quad(THING, THING, value) for value in values)
    query = "SELECT ?value ?unbound { ?thing ?property ?value }"
    for (term, _), (cell, unbound) in zip(
        store.query(query), cells_of(store.query(query)), strict=True
    ):
        assert iri_in(cell) == (term.value if isinstance(term, NamedNode) else "")
        is_literal = isinstance(term, Literal)
        assert literal_in(cell) == ((term.value, term.language or "") if is_literal else None)
        assert (iri_in(unbound), literal_in(unbound)) == ("", None)
