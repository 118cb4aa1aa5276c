"""align, match and impact have one idea of which names are equal."""

import pytest

from slhcat_kg.align import align
from slhcat_kg.evolve import impact
from slhcat_kg.match import match
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.mapping import Relation
from tests.evolve.worlds import obo, sssom
from tests.helpers import shared

EQUAL = [
    ("Movies", "movie"),
    ("Cafés", "cafe"),
    ("Wolves", "wolf"),
    ("Mice", "mouse"),
    ("Harbours", "harbor"),
    ("Race courses", "racecourse"),
    ("CD8+ lymphocytes", "CD8+ lymphocyte"),
]
DIFFERENT = [
    ("(+)-limonene", "(-)-limonene"),
    ("CD4+ thymocytes", "CD4- thymocyte"),
    ("Age < 18 cohorts", "age > 18 cohort"),
    ("Non-small cell lung carcinomas", "small cell lung carcinoma"),
    ("Migraines with aura", "migraine without aura"),
    ("PM2.5 sensors", "PM25 sensor"),
    ("T1-2 tumors", "T12 tumor"),
    ("ER to Golgi transport", "Golgi to ER transport"),
]
PAIRS = EQUAL + DIFFERENT
RIGHT = {(f"S_{n}", f"T_{n}") for n in range(len(EQUAL))}


@pytest.fixture
def files():
    return [
        obo(f"{prefix}.obo", {f"{prefix}:{n}": pair[side] for n, pair in enumerate(PAIRS)})
        for side, prefix in enumerate("ST")
    ]


def ends(mappings):
    return {(local_name(m.subject), local_name(m.object)) for m in mappings}


def test_align(files):
    mappings = align(*files).mappings
    assert ends(m for m in mappings if m.relation is Relation.EQUIVALENT) == RIGHT


def test_match(files):
    mappings = match(*files).mappings
    assert ends(mappings) == RIGHT
    assert min(m.confidence for m in mappings) > 0.9


def test_impact(files):
    rows = [(f"S:{n}", f"T:{n}") for n in range(len(PAIRS))]
    found = impact(
        sssom("m.sssom.tsv", rows), source_old=files[0], target_old=files[1], target_new=files[1]
    )
    least = min(row.risk for row in found.mappings)
    assert ends(row.mapping for row in found.mappings if row.risk == least) == RIGHT
    assert sum("the names of the ends are unlike" in row.reason for row in found.mappings) == len(
        DIFFERENT
    )


@pytest.mark.parametrize(
    ("case", "right"),
    [("negation", set()), ("signs", set()), ("signs-both-present", {("C1", "C1"), ("C2", "C2")})],
)
def test_the_shared_cases(case, right):
    folder = shared(f"cases/match/{case}")
    assert ends(match(folder / "a.ttl", folder / "b.ttl").mappings) == right


def plurals_and(*singulars):
    sides = {"S": ["Axes", "Ellipses", "Bases"], "T": singulars}
    return [obo(f"{p}.obo", {f"{p}:{n}": s for n, s in enumerate(sides[p])}) for p in sides]


@pytest.mark.parametrize("command", [align, match])
def test_a_plural_of_two_nouns_is_the_regular_ones(command):
    found = command(*plurals_and("axe", "ellipse", "base", "axis", "ellipsis", "basis"))
    assert ends(found.mappings) == {(f"S_{n}", f"T_{n}") for n in range(3)}


def test_or_else_the_other_ones():
    found = match(*plurals_and("axis", "ellipsis", "basis"))
    assert ends(found.mappings) == {(f"S_{n}", f"T_{n}") for n in range(3)}
