"""A bad query's message names the line and the word."""

import pytest

from slhcat_kg.model.errors import InputError
from slhcat_kg.store.queries import named_queries, variables_to_bind


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELCT * { ?a ?b ?c }", "line 1, column 1: SELCT is no keyword; did you mean SELECT"),
        ("SELECT * {\n ?a ?b 'FILTR'@en-GB, 1.e3\n filtr (?a) }", "line 3, column 2: .*FILTER"),
        ('SELECT * { ?a rdfs:label """x\nword""" }\nLIMT 1', "line 3, column 1: .*LIMIT"),
        ("ASK { _:a rdfz:label ?b }", "the prefix rdfz: is not declared; did you mean rdfs?"),
        ("PREFIX my: <x:> ASK { my:a.b geo:lat ?b }", "the prefix geo: is not declared"),
        ("ASK { ?a dbo:b ?c ?d }", "line 1.*expected"),
    ],
)
def test_the_likely_cause(example, query, said):
    with pytest.raises(InputError, match=said) as caught, example.store.query(query):
        pass
    assert query.split("\n")[caught.value.line - 1].strip() in caught.value.hint


@pytest.mark.parametrize("name", named_queries())
def test_no_word_of_a_sound_query_is_blamed(example, name):
    text = named_queries()[name].read_text("utf-8") + "\n}"
    bindings = dict.fromkeys(variables_to_bind(text), "dbo:Lake")
    with pytest.raises(InputError, match="expected"), example.store.query(text, bindings=bindings):
        pass
