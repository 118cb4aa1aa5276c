import pytest
from hypothesis import given
from hypothesis import strategies as st

from slhcat_kg.language.parser import Parser
from slhcat_kg.language.titles import read_title


@pytest.fixture(scope="module")
def parser():
    return Parser()


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("Play by Henrik Ibsen", "play"),
        ("Films set in Lisbon", "film"),
        ("Companies formerly listed on the Nasdaq", "company"),
        ("Battles involving Sweden", "battle"),
        ("Highways numbered 5", "highway"),
        ("Chess set", "set"),
        ("University of Phoenix alumni", "alumnus"),
        ("Queens of the Stone Age albums", "album"),
        ("3rd Regiment of Foot officers", "officer"),
        ("Songs by French artists", "song"),
        ("Characters in Shakespeare plays", "character"),
        ("History of Sega games", "history"),
        ("List of lakes of Peru (A–F)", "lake"),
        ("List of minor planets/1–100", "planet"),
        ("Lakes by country and area", "lake"),
        ("Italian MPs 1958–1963", "mp"),
        ("Attorneys General of Peru", "attorney"),
        ("Number-one dance hit of 1999", "hit"),
        ("Indian businesspeople in textiles", "businessperson"),
        ("Republic of Texas politicians from Houston", "politician"),
        ("Kingdom of Naples sprinter", "sprinter"),
        ("Church of Sweden churches in Lund", "church"),
        ("Labour Party of Malta candidate in 1950", "candidate"),
        ("Supreme Court of Peru cases involving Chile", "case"),
        ("List of Medal of Valor recipients (A–F)", "recipient"),
        ("List of Days of Thunder characters", "character"),
        ("Kingdom of ancient Ireland", "kingdom"),
        ("Song in Guitar Hero games", "song"),
        ("Music of Italian regions", "music"),
        ("List of Court of Appeal cases 2009", "case"),
        ("List of Danish football transfers summer 2011 (June)", "transfer"),
        ("List of parks – Southwest Region", "park"),
        ("List of wars 1990–present", "war"),
        ("List of painters 1900 and after", "painter"),
        ("Irish MP 1761–1768", "mp"),
        ("1620s painting", "painting"),
        ("Danish queens consort", "queen"),
        ("Minerals found in Peru", "mineral"),
        ("Journalist killed while covering wars", "journalist"),
        ("Ohio numbered highway", "highway"),
        ("Batman supporting characters", "character"),
        ("Cameras supporting a raw format", "camera"),
        ("LAKES OF PERU", "lake"),
        ("Airport In Peru", "airport"),
    ],
)
def test_head(name, head):
    assert read_title(name).head == head


@pytest.mark.parametrize(
    ("name", "other"),
    [("Cities and towns in Leh", "city"), ("Lake or river", "lake"), ("Oil and gas firms", None)],
)
def test_joined_heads(name, other):
    assert read_title(name).other_head == other


def test_the_papers_five_root_phrases(parser):
    [phrases] = parser.root_phrases([read_title("American football team in Finland")])
    assert sorted(phrases) == sorted(
        ["team", "American team", "football team", "American football team", "team in Finland"]
    )
    assert phrases[0] == "American football team"


def test_a_subtree_stays_whole(parser):
    [phrases] = parser.root_phrases([read_title("Defunct ice hockey leagues")])
    assert "Defunct league" in phrases
    assert "ice league" not in phrases


WORDS = st.sampled_from(
    [
        "List",
        "of",
        "by",
        "and",
        "the",
        "Lakes",
        "set",
        "(",
        ")",
        "1",
        ",",
        "'",
        "–",
        "Party",
        "maps",
    ]
)


@given(st.text() | st.lists(WORDS, max_size=80).map(" ".join))
def test_any_text_has_root_phrases_that_end_in_its_head(parser, name):
    title = read_title(name)
    assert parser.root_phrases([title])[0][-1] == title.head
