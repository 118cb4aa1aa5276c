"""Which axioms are learned, and which members gain from them."""

import random
import re
from collections import Counter
from itertools import pairwise

import pytest

from slhcat_kg.enrich import enrich
from slhcat_kg.enrich.knowledge import read_knowledge
from slhcat_kg.enrich.values import ANY
from slhcat_kg.model.prediction import Status
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.results import stored_predictions
from tests.enrich.worlds import page, short
from tests.helpers import EX, iri

TOWNS = ["Oslo", "Lima", "Riga", "Bern", "Graz"]
LANDS = ["Peru", "Chile", "Kenya", "Nepal", "Ghana"]


def run(world, **options):
    return enrich(world.aligned(), store=world.store, **options)


def year(number):
    return f'"{number}"^^xsd:gYear'


def test_years_resources_demonyms_and_shortened_names_are_learned(world):
    world.teach("{} births", "Person", ":born", range(1900, 1905), year)
    world.teach("Writers from {}", "Writer", ":home", TOWNS)
    world.teach("{} players", "Player", ":team", TOWNS, "FC {}".format)
    lands = {"German": "Germany", "French": "France", "Danish": "Denmark", "Dutch": "Netherlands"}
    world.teach("{} poets", "Writer", ":citizen", lands, lands.get)
    world.fact("Other", ":citizen", "Sweden")
    world.fact("Other", ":team", "F.C. Köln")
    world.fact("Other", ":home", "York", "New York")
    for name in "812 births", "Writers from New York", "Swedish poets":
        world.category(name, "Writer", "Ann")
    world.category("Koln players", "Player", "Ann")
    world.category("1999 births", "Person")
    found = run(world)
    assert short(found.facts) == {
        ("Ann", "born", "0812"),
        ("Ann", "home", "New York"),
        ("Ann", "citizen", "Sweden"),
        ("Ann", "team", "F C  Köln"),
    }
    assert ("1999 births", "born", "1999") in short(found.axioms)
    assert {one.value.datatype.value[-5:] for one in found.facts if "born" in one[1]} == {"gYear"}


def test_values_that_members_share_or_that_a_mention_implies(world):
    members = [f"Knight {n}" for n in range(20)]
    world.category("Round Table knights", "Person", *members, "Kay")
    for number, member in enumerate(members):
        world.fact(member, ":lord", "Arthur")
        world.fact(member, ":horse", "Grey" if number % 2 else "Bay")
    for state, zone in ("Ohio", "East"), ("Utah", "Mountain"), ("Iowa", "Central"):
        for kind in "Towns", "Cities", "Villages", "Hamlets", "Ports", "Spas":
            world.teach(kind + " in {}", "Town", ":zone", [state], lambda _, zone=zone: zone)
        world.fact("Other", ":visited", state)
    world.teach("Ghost towns in {}", "Town", ":zone", ["Ohio"], lambda _: "East")
    world.category("Ghost towns in Utah", "Town", "Grafton")
    world.category("Fictional towns in Utah", "Town", "Adenville")
    world.category("Places in Utah", "Place", "Bear Lake")
    world.category("Towns not in Utah", "Town", "Reno")
    world.category("Twins of towns in Utah", "Town", "Matsumoto")
    assert short(run(world).facts) == {("Kay", "lord", "Arthur"), ("Grafton", "zone", "Mountain")}


def test_what_a_few_members_happen_to_share_is_no_axiom(world):
    officers, writers = [f"Officer {n}" for n in range(40)], [f"Writer {n}" for n in range(12)]
    world.category("Officers", "Person", *officers)
    for member in officers[:8]:
        world.fact(member, ":award", "Victoria Cross")
    for number, member in enumerate(writers):
        world.fact(member, ":died", 2011)
        world.fact(f"Other {number}", ":died", number)
    for kind in "Poets", "Singers", "Actors", "Painters", "Dancers", "Critics":
        world.category(f"{kind} from Assam", "Person", writers[0])
    world.category("Novelists from Assam", "Person", "Ann")
    world.fact("Other", ":visited", "Assam")
    assert not run(world).facts


def test_one_member_each_of_three_categories_teaches_no_pattern(world):
    for town in TOWNS[:3]:
        world.category(f"Writers from {town}", "Writer", f"Writer of {town}")
        world.fact(f"Writer of {town}", ":died", town)
    world.category("Poets from Oslo", "Writer", "Ann")
    assert not run(world, min_confidence=0.3).facts


def test_a_shortened_name_needs_more_evidence_than_a_whole_one(world):
    for pattern, towns in ("{} players", TOWNS[:3]), ("Athletes from {}", TOWNS[:2]):
        world.teach(pattern, "Player", ":team", towns, "Real {}".format)
        world.category(pattern.format("Graz"), "Player", f"One of the {pattern.format('Graz')}")
    world.category("Lyon players", "Player", "One of the Lyon players")
    world.fact("Other", ":team", "Real Graz", "Real Lyon")
    world.fact("Other", ":home", "Lyon")
    found = short(run(world, min_confidence=0.3).facts)
    assert found == {("One of the Graz players", "team", "Real Graz")}


def test_a_name_of_two_things_is_read_as_shortened_only_in_the_same_pattern(world):
    lands = [f"{land}{end}" for land in LANDS for end in ("", "land")]
    world.teach("Footballers for {}", "Player", ":team", lands, "{} national team".format)
    world.fact("Other", ":team", "Fiji national team")
    world.fact("Other", ":home", "Fiji")
    world.category("Footballers for Fiji", "Player", "Ann")
    world.category("Medallists for Fiji", "Player", "Bob")
    assert short(run(world, min_confidence=0.3).facts) == {("Ann", "team", "Fiji national team")}


def test_topics_misfits_and_second_values_get_nothing(world):
    world.teach("{} births", "Person", ":born", range(1900, 1906), int)
    world.category("1950 births", Status.TOPIC, "In a topic")
    world.category("1951 births", Status.HOUSEKEEPING, "In housekeeping")
    world.category("1952 births", "Person", "Tower", "Novel", "List of poets", "Twice", "Ann")
    world.category("1953 births", "Person", "Twice", "Dated")
    world.category("Novels", "Work", "Novel", "Emma", "Ulysses", "Ivanhoe")
    world.category("Books", "Work", "Novel")
    world.extra = f"{page('Tower')} a dbo:Building ."
    for member in "abcdefgh":
        world.category("1953 births", "Person", member)
        world.fact(member, ":born", 1953)
    world.fact("Dated", ":born", 1954)
    found = run(world, min_confidence=0.3)
    assert short(found.facts) == {("Ann", "born", "1952")}
    types = {(one, kind) for one, _, kind in short(found.types)}
    assert {("Novel", "Work"), ("Ann", "Person")} <= types
    assert not types & {("Novel", "Person"), ("Tower", "Person"), ("In a topic", "Person")}
    assert {"1952 births", "1953 births"} & {name for name, *_ in short(found.axioms)} == {
        "1952 births"
    }


def test_the_class_must_fit_the_domain_and_the_value_the_range(world):
    world.teach("Things of {}", "Player", ":land", LANDS)
    world.said.append(":land rdfs:domain dbo:Player ; rdfs:range dbo:Country .")
    world.fact("Other", ":land", "Fiji", "Togo", "Big Ben")
    world.said.append(f"{page('Big Ben')} a dbo:Building .")
    world.category("Buildings", "Building", "Big Ben", "Louvre", "Prado")
    world.category("Countries", "Country", *LANDS)
    world.category("Things of Fiji", "Player", "Ann")
    world.category("Things of Togo", "Writer", "Bob")
    world.category("Things of Big Ben", "Player", "Cy")
    assert short(run(world).facts) == {("Ann", "land", "Fiji")}


def test_a_property_that_few_members_have_gives_no_axiom(world):
    world.teach("{} deaths", "Person", ":died", range(1900, 1912), int)
    for number in range(1900, 1903):
        world.fact(f"{number} deaths no a", ":reignEnded", number)
    world.category("1227 deaths", "Person", "Ann")
    assert short(run(world, min_confidence=0.3).facts) == {("Ann", "died", "1227")}


def test_axioms_pass_down_only_real_edges(world):
    world.teach("Towns in {}", "Town", ":land", LANDS)
    world.category("Inca towns", "Town", "Cusco", under="Towns in Peru")
    world.category("Ruined Inca towns", "Town", "Pisac", under="Inca towns")
    world.category("Towns in Peru", "Town", under="Ruined Inca towns")
    world.category("Twin cities of Lima", "Town", "Austin", under="Towns in Peru")
    world.category("Books on towns", "Work", "Baedeker", under="Towns in Peru")
    assert short(run(world).facts) == {("Cusco", "land", "Peru"), ("Pisac", "land", "Peru")}


def test_the_sources_own_restrictions_count_and_teach_a_pattern(world):
    for town in TOWNS:
        world.category(f"Person from {town}", "Person", f"Child of {town}")
        world.extra += f'{page(town)} rdfs:label "{town}" .\n'
    for town in TOWNS[1:]:
        world.extra += f"""<{iri(f"Person from {town}")}> rdfs:subClassOf :R{town} .
            :R{town} a owl:Restriction ; owl:onProperty :home ; owl:hasValue {page(town)} .\n"""
    world.aligned()
    found = enrich(store=world.store)
    assert short(found.facts) == {(f"Child of {town}", "home", town) for town in TOWNS}


def test_facts_about_another_iri_of_a_member_are_joined(world):
    world.teach("{} births", "Person", ":born", range(1900, 1905), int)
    world.category("1950 births", "Person", "Ann")
    for member in (member for members in world.members.values() for member in members):
        world.extra += f"{page(member)} owl:sameAs {page(member).replace('page_', 'other_')} .\n"
    world.said = [line.replace("page_", "other_") for line in world.said]
    assert short(run(world).facts) == {("other Ann", "born", "1950")}


def test_of_several_other_iris_that_of_the_facts_is_used(world):
    world.teach("{} births", "Person", ":born", range(1900, 1905), int)
    world.category("1950 births", "Person", "Ann")
    for n, member in enumerate(m for members in world.members.values() for m in members):
        others = f"{page(member).replace('page_', 'other_')}, <http://z.example/Q{n}>"
        world.extra += f"{page(member)} owl:sameAs {others} .\n"
    world.said = [line.replace("page_", "other_") for line in world.said]
    assert short(run(world).facts) == {("other Ann", "born", "1950")}


@pytest.mark.parametrize(
    "links", ["{0} = {1} .", "{1} = {0} .", "{0} = {2} . {1} = {2} .", "{2} = {0}, {1}, {2} ."]
)
def test_the_facts_and_types_of_all_iris_of_a_thing_are_merged(world, links):
    def same(one, other):
        pages = map(page, [one, other, f"{one} or {other}"])
        world.said.append(links.replace("=", "owl:sameAs").format(*pages))

    world.teach("Writers from {}", "Writer", ":home", TOWNS)
    world.category("Writers from Oslo", "Writer", "Ann", "Bob", "Cy", "Di")
    world.category("Writers from Christiania", "Writer", "Ed")
    for member in "Ann", "Bob":
        same(member, f"{member} Lee")
        world.fact(member, ":height", 170)
        world.fact(member, ":weight", 70)
    world.fact("Ann Lee", ":home", "Oslo")
    world.said.append(f"{page('Bob Lee')} a dbo:Writer .")
    same("Oslo", "Christiania")
    world.fact("Cy", ":home", "Christiania")
    same("Di", "Diana")
    world.fact("Diana", ":height", 170)
    found = run(world)
    assert short(found.facts) == {(name, "home", "Oslo") for name in ("Bob", "Diana", "Ed")}
    assert not any(name.startswith("Bob") for name, *_ in short(found.types))
    [reason] = {one.reason for one in found.facts if one.category == iri("Writers from Oslo")}
    assert reason.endswith("agree in 5 of 5 cases")


@pytest.mark.parametrize("where", ["extra", "target"])
@pytest.mark.parametrize("pair", [(":born", ":year"), (":year", ":born")])
def test_equivalent_properties_share_facts_declarations_and_rejections(world, where, pair):
    world.teach("{} births", "Person", ":born", range(1900, 1905), int)
    world.category("1950 births", "Person", "Ann")
    world.category("1951 births", "Person", "Bob", "Cy", "Di", "Ed", "Flo")
    world.category("1952 births", "Person", "Gus")
    world.fact("Bob", ":year", 1949)
    for member in "Cy", "Di", "Ed", "Flo":
        world.fact(member, ":year", 1951)
    for member in "abcdefgh":  # so only the declaration tells that it is functional
        world.fact(member, ":born", 1800, 1801)
    said = "{} owl:equivalentProperty {} . :year a owl:FunctionalProperty .".format(*pair)
    setattr(world, where, getattr(world, where) + said)
    assert short(run(world, min_confidence=0.1, reject=[("1952 births", "year")]).facts) == {
        ("Ann", "born", "1950")
    }


def test_the_target_joins_no_properties_by_way_of_an_unused_one(world):
    world.teach("{} births", "Person", ":born", range(1900, 1905), int)
    world.category("1950 births", "Person", "Ann")
    world.fact("Ann", ":birthday", '"1950-03-01"^^xsd:date')
    world.target += ":born owl:equivalentProperty :P1 . :birthday owl:equivalentProperty :P1 ."
    assert short(run(world).facts) == {("Ann", "born", "1950")}


def test_spreading_the_facts_over_linked_iris_changes_nothing_but_the_iris(world):
    chance, people = random.Random(2), [f"Person {n}" for n in range(400)]
    places = [f"{town}{end}" for town in TOWNS for end in ("", "ville", "burg", "ton")]
    for person in people:
        born, home = chance.randrange(1900, 1930), chance.choice(places)
        world.category(f"{born} births", "Person", person)
        world.category(f"Writers from {home}", "Writer", person)
        if chance.random() < 0.6:
            world.fact(person, ":born", born + (chance.random() < 0.03))
            world.fact(person, ":home", home if chance.random() < 0.9 else chance.choice(places))

    def found():
        result = run(world)
        rows = (*result.types, *result.facts, *result.axioms, *result.tendencies)
        return sorted(re.sub(r"alias\d_", "page_", repr(row)) for row in rows)

    plain = found()
    world.said = [re.sub("page_", lambda _: f"alias{chance.randrange(3)}_", s) for s in world.said]
    for one in map(page, [*people, *places]):
        iris = [one, *(one.replace("page_", f"alias{n}_") for n in range(3))]
        chance.shuffle(iris)
        world.said += ["{} owl:sameAs {} .".format(*chance.sample(p, 2)) for p in pairwise(iris)]
    assert len(plain) > 600
    assert found() == plain


def test_links_alone_rename_no_member(world):
    world.category("Writers", "Writer", "Ann", "Bob")
    world.fact("Other", ":born", 1900)
    world.extra = f"{page('Ann')} owl:sameAs <urn:a> . <a:b> owl:sameAs {page('Bob')} ."
    assert {name for name, *_ in short(run(world).types)} == {"Ann", "Bob"}


def test_a_range_may_be_any_type_of_integers(world):
    xsd = "http://www.w3.org/2001/XMLSchema#"
    for link, datatype in (":born", "nonNegativeInteger"), (":b", "int"), (":c", "decimal"):
        written = f'"{{}}"^^<{xsd}{datatype.replace("decimal", "integer")}>'
        world.teach("{} births", "Person", link, range(1900, 1905), written.format)
        world.said.append(f"{link} rdfs:range <{xsd}{datatype}> .")
    world.category("1950 births", "Person", "Ann")
    assert short(run(world).facts) == {("Ann", link, "1950") for link in ("born", "b", "c")}


def test_a_reason_quotes_only_the_words_that_hold_elsewhere(world):
    world.teach("Writers from {}", "Writer", ":home", ["Oslo", "Lima", "Riga", "Bern"])
    world.category("Poets from Oslo", "Writer", "Ann")
    assert [fact.reason for fact in run(world).facts] == ["“from {}” holds in 4 other categories"]


@pytest.mark.parametrize("spelt", [str, str.title])
def test_a_pattern_holds_only_with_words_that_it_was_seen_with(world, spelt):
    for pattern in "Writers from {}", "Danish writers from {}", "Writers from {} in exile":
        world.teach(spelt(pattern), "Writer", ":home", TOWNS)
    world.teach(spelt("Young writers from {}"), "Writer", ":home", ["Lima"])
    world.category(spelt("Young poets from Oslo"), "Writer", "Ann")
    world.category(spelt("Swedish writers from Oslo"), "Writer", "Bob")
    for name in (
        *("Fictional writers", "Fictional writer", "Fictional Danish writers"),
        *("Young imaginary writers", "Cartoon writers"),
    ):
        world.category(spelt(f"{name} from Oslo"), "Writer", f"One of the {name}")
    world.category("Writers from Oslo in fiction", "Writer", "Cy")
    found = short(run(world, min_confidence=0.3).facts)
    assert found == {("Ann", "home", "Oslo"), ("Bob", "home", "Oslo")}


def test_without_a_class_only_the_same_noun_shows_the_same_kind(world):
    world.teach("Danish bards from {}", Status.NO_CLASS, ":home", TOWNS)
    world.category("Bards from Oslo", Status.NO_CLASS, "Ann")
    world.category("Legends from Oslo", Status.NO_CLASS, "Troll")
    assert short(run(world, min_confidence=0.3).facts) == {("Ann", "home", "Oslo")}


@pytest.mark.parametrize("spelt", [str, str.title])
def test_other_words_between_the_members_and_the_mention_make_another_pattern(world, spelt):
    world.teach(spelt("Writers from {}"), "Writer", ":home", TOWNS)
    world.category(spelt("Poets and novelists from Oslo"), "Writer", "Ann")
    for name in (
        *("Writers not", "Writers banned", "Writers absent", "Writer expelled"),
        *("Children of writers", "Writers married to people", "Writers translating poets"),
    ):
        world.category(spelt(f"{name} from Oslo"), "Writer", f"One of the {name}")
    world.teach(spelt("Writers sent away from {}"), "Writer", ":left", TOWNS)
    world.category(spelt("Poets sent away from Bern"), "Writer", "Bob")
    found = short(run(world, min_confidence=0.3).facts)
    assert found == {("Ann", "home", "Oslo"), ("Bob", "left", "Bern")}


def test_so_do_words_between_a_mention_and_the_members_after_it(world):
    lands = {"German": "Germany", "Swedish": "Sweden", "Danish": "Denmark", "Dutch": "Netherlands"}
    world.teach("{} poets", "Writer", ":citizen", lands, lands.get)
    world.category("Young German poets", "Writer", "Ann")
    world.teach("Young {} poets", "Writer", ":citizen", list(lands)[1:], lands.get)
    for name in "German-language poets", "German prize-winning poets", "Sons of young German poets":
        world.category(name, "Writer", f"One of the {name}")
    assert short(run(world, min_confidence=0.3).facts) == {("Ann", "citizen", "Germany")}


def test_only_new_and_most_specific_types_are_given(world):
    world.category("People", "Person", "Ann", "Bob", "Cy")
    world.category("Players", "Player", "Ann", "Bob")
    world.extra = f"{page('Bob')} a dbo:Player ."
    world.said.append(f"{page('Cy')} a dbo:Writer .")
    assert short(run(world).types) == {("Ann", "type", "Player")}


def test_confidence_follows_how_often_a_pattern_holds(world):
    chance = random.Random(0)
    for word, share in ("births", 0.95), ("debuts", 0.6):
        for number in range(1900, 1940):
            members = [f"{word} {number} {n}" for n in range(6)]
            world.category(f"{number} {word}", "Person", *members)
            for member in members:
                world.fact(member, f":{word}", number + (chance.random() > share))
        world.category(f"1800 {word}", "Person", "Ann")
    found = {one.property: one.confidence for one in run(world, min_confidence=0.3).facts}
    assert abs(found[EX + "births"] - 0.95) < 0.07
    assert abs(found[EX + "debuts"] - 0.6) < 0.1


@pytest.mark.parametrize("has_aliases", [False, True])
def test_the_store_counts_as_a_plain_loop_does(world, has_aliases):
    chance, expected = random.Random(1), Counter()
    values = ["Oslo", "Lima", 7, '"two words"@en', '"a \\"quote\\"\\n"']
    facts = {(f"m{n}", p): chance.sample(values, n % 3) for n in range(20) for p in "pq"}
    for (member, link), some in facts.items():
        world.fact(member, f":{link}", *some, *some)
        if has_aliases:
            world.said.append(f"{page(member)} owl:sameAs {page(member + link)} .")
            world.fact(member + link, f":{link}", *some[:1])
    for name in "ABCD":
        members = chance.sample([f"m{n}" for n in range(20)], 8)
        world.category(name, "Person", *members)
        for (member, link), some in facts.items():
            if member in members and some:
                expected.update((name, link, value) for value in [ANY, *some])
    [record] = world.store.load(world.aligned())
    with world.store.reading() as reader, stored_predictions(reader) as stored:
        inputs = Graphs(reader.database, [*reader.latest_run().sources, record.iri])
        ontologies = reader.ontology("source"), reader.ontology("target")
        counts = read_knowledge(inputs, *ontologies, stored.all()).counts
    for name, link in {key[:2] for key in expected}:
        found = counts[iri(name)][EX + link]
        assert found[ANY] == expected[name, link, ANY]
        wanted = [count for key, count in expected.items() if key[:2] == (name, link)]
        assert sorted(found.values()) == sorted(wanted)
