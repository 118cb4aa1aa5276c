"""Mappings that no release touched: the warnings of `check`, and their rank in `impact`."""

import hashlib
import json
from pathlib import Path

import pytest

from slhcat_kg.evolve import Action, impact
from slhcat_kg.match import check, match
from slhcat_kg.model.iris import obo_curie
from tests.evolve.worlds import OBO, SSSOM_HEADER, obo, sssom
from tests.match.worlds import ontology

NAMES = ["organ", "heart", "lung", "liver", "kidney", "spleen"]
ROWS = [(f"S:{n}", f"T:{n}") for n in (1, 3, 4)]


@pytest.fixture
def sides():
    source, target = (
        {f"{prefix}:{n}": name + f"; is_a: {prefix}:0" * (n > 0) for n, name in enumerate(NAMES)}
        for prefix in "ST"
    )
    source |= {"S:6": "pancreas; is_a: S:0", "S:7": 'windpipe; synonym: "trachea" EXACT []'}
    target |= {"T:6": "left lung; is_a: T:2", "T:7": "trachea", "T:8": "thumb"}
    target["T:0"] += "; disjoint_from: T:8"
    return {"source": obo("s.obo", source), "target": obo("t.obo", target)}


def found(sides, *rows, **options):
    faults = check(sssom("m.tsv", [*ROWS, *rows]), **sides, audit=True, **options)
    return [(f.kind, obo_curie(f.entity), f.status, f.suggestion) for f in faults]


@pytest.mark.parametrize("row", [("S:2", "T:6"), ("T:6", "S:2"), ("S:2", "T:0")])
def test_a_better_partner_is_named_by_both_commands(sides, row):
    rows = row, ("S:7", "T:7")
    [(kind, entity, status, better)] = found(sides, *rows)
    assert (kind, entity, status, better) == ("better-partner", "S:2", "warning", OBO + "T_2")
    result = impact("m.tsv", source_old=sides["source"], target_old=sides["target"])
    first, *others = result.mappings
    assert (first.action, first.mapping.statement[::2]) == (
        Action.CONSIDER,
        tuple(OBO + end.replace(":", "_") for end in row),
    )
    assert {other.action for other in others} == {Action.KEEP}
    assert first.risk > 10 * others[0].risk
    assert not result.failing()


def test_a_free_partner_is_suggested_although_the_wrong_one_has_its_own(sides):
    path = sssom("m.tsv", [*ROWS, ("S:2", "T:1")])
    first = impact(path, source_old=sides["source"], target_old=sides["target"]).mappings[0]
    assert first.suggestion == "consider T:2 (lung) as the object"


def test_unlike_ends(sides):
    assert found(sides, ("S:6", "T:8")) == [("unlike", "S:6", "warning", None)]
    first = impact("m.tsv", source_old=sides["source"], target_old=sides["target"]).mappings[0]
    assert (first.reason, first.action) == ("the names of the ends are unlike", Action.CHECK)


@pytest.mark.parametrize("predicate", ["broadMatch", "narrowMatch", "closeMatch", "relatedMatch"])
def test_only_an_equivalence_needs_like_ends(sides, predicate):
    assert found(sides, ("S:2", "T:6", f"skos:{predicate}")) == []
    rows = impact("m.tsv", source_old=sides["source"], target_old=sides["target"]).mappings
    assert len({(row.risk, row.action) for row in rows}) == 1


def test_a_partner_that_is_ruled_out_is_not_suggested(sides):
    rejection = ("S:2", "T:2", "skos:exactMatch", "Not")
    for rows, options in [
        ([rejection], {}),
        ([("S:2", "T:2", "skos:broadMatch")], {}),
        ([], {"decisions": sssom("d.tsv", [rejection])}),
    ]:
        assert OBO + "T_2" not in [f[3] for f in found(sides, ("S:2", "T:6"), *rows, **options)]


def test_what_match_writes_gets_no_warning(sides):
    match(*sides.values(), out="m.sssom.tsv")
    assert check("m.sssom.tsv", **sides, audit=True) == []


def passes_check(source, target, pair):
    written = {(m.subject, m.object) for m in match(source, target, out="m.sssom.tsv").mappings}
    assert any(one.endswith(pair[0]) and other.endswith(pair[1]) for one, other in written)
    return check("m.sssom.tsv", source=source, target=target, audit=True) == []


def test_an_imported_term_is_no_better_partner_unless_its_like_are_mapped():
    source = obo("s.obo", {"S:1": "cell", "S:2": "nerve cell; is_a: S:1", "S:3": "bone"})
    own = {"T:1": "cell", "T:2": "neuron; is_a: T:1", "T:3": "thumb"}
    target = obo("t.obo", own | {"U:1": "nerve cell", "U:2": "bone"})
    assert passes_check(source, target, ("S_2", "T_2"))
    rows = impact("m.sssom.tsv", source_old=source, target_old=target).mappings
    assert {row.action for row in rows} == {Action.KEEP}
    mixed = sssom("m.tsv", [("S:2", "T:3"), ("S:3", OBO + "U_2")])
    [fault] = check(mixed, source=source, target=target, audit=True)
    assert fault.suggestion == OBO + "U_1"


def test_members_speak_for_ends_with_unlike_names():
    names = {"a": "Ada Alan Kurt Emmy Paul Carl Ida Max", "b": "Rex Fido Toto Bo Lad Jet Pip Sky"}

    def side(prefix, labels):
        members = (
            f'{prefix}:{name} a {prefix}:{kind} ; rdfs:label "{name}" .'
            for kind in names
            for name in names[kind].split()
        )
        return ontology(prefix, dict(zip(names, labels, strict=True)), " ".join(members))

    source, target = side("s", ["Gelehrte", "Hunde"]), side("t", ["researcher", "canine"])
    assert passes_check(source, target, ("s/a", "t/a"))
    crossed = sssom("m.tsv", [("http://example.org/s/a", "http://example.org/t/b")])
    assert [f.kind for f in check(crossed, source=source, target=target, audit=True)] == ["unlike"]


def test_domains_and_ranges_speak_for_a_property():
    def side(prefix, *properties):
        axioms = (
            f'{prefix}:{name} a owl:ObjectProperty ; rdfs:label "{label}" ; '
            f"rdfs:domain {prefix}:{domain} ; rdfs:range {prefix}:p ."
            for name, label, domain in properties
        )
        return ontology(prefix, {"r": "review", "b": "book", "p": "person"}, " ".join(axioms))

    source = side("s", ("w", "written by", "r"))
    target = side(
        "t", ("x", "review written by", "r"), ("w", "written by", "b"), ("y", "buys", "b")
    )
    assert passes_check(source, target, ("s/w", "t/x"))
    wrong = sssom("m.tsv", [("http://example.org/s/w", "http://example.org/t/y")])
    assert check(wrong, source=source, target=target, audit=True)


@pytest.mark.parametrize("row", [("S:1", "T:2"), ("S:2", "T:1"), ("T:1", "S:2"), ("T:2", "S:1")])
def test_where_both_ends_have_a_better_partner_the_subject_stays(row):
    sides = {
        "source": obo("s.obo", {"S:1": "violins", "S:2": "viola"}),
        "target": obo("t.obo", {"T:1": "violin", "T:2": "viola"}),
    }
    better = OBO + f"{row[1][0]}_{row[0][-1]}"
    assert check(sssom("m.tsv", [row]), **sides, audit=True)[0].suggestion == better
    [risk] = impact("m.tsv", source_old=sides["source"], target_old=sides["target"]).mappings
    assert [option.object for option in risk.options] == [better]


@pytest.mark.parametrize("accepted", ["T:1", "T:3"])
def test_an_accepted_clash_hides_no_other_of_its_class(accepted):
    terms = {"T:1": "a; disjoint_from: T:2", "T:2": "b", "T:3": "c; disjoint_from: T:4", "T:4": "d"}
    sides = {"source": obo("s.obo", {"S:1": "e"}), "target": obo("t.obo", terms)}
    rows = [("S:1", term, "skos:broadMatch") for term in terms]
    first = list(terms).index(accepted)
    decisions = sssom("d.tsv", rows[first : first + 2])
    [fault] = check(sssom("m.tsv", rows), **sides, decisions=decisions)
    assert fault.is_new
    assert accepted not in map(obo_curie, fault.others)


def test_a_stale_label_is_told_once_and_fails_only_a_strict_check(cli, sides):
    rows = ["S:1\tHEART\tT:1\tcor\tskos:exactMatch", "S:3\t\tT:1\tcor\tskos:relatedMatch"]
    header = "subject_id\tsubject_label\tobject_id\tobject_label\tpredicate_id\n"
    Path("m.tsv").write_text(SSSOM_HEADER + header + "\n".join(rows))
    command = "check", "m.tsv", "--source=s.obo", "--target=t.obo", "--json"
    done = cli(*command)
    [fault] = json.loads(done.out)
    assert fault["reason"] == 'T:1 (heart) is called "cor" in the mappings'
    assert (done.status, fault["is_new"], fault["suggestion"]) == (0, False, "heart")
    assert "Warnings: 1 stale-label" in done.err
    assert cli(*command, "--strict").status == 1
    assert cli(*command, "--no-audit").out == "[]\n"
    assert check("m.tsv", **sides) == []


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        ([("S:2", "T:404")], "dangling"),
        ([("S:2", "T:6")], "better-partner"),
        ([("S:2", "T:2"), ("S:2", "T:8", "skos:broadMatch")], "clash"),
        ([("S:2", "T:2"), ("S:5", "T:2")], "collapsed"),
    ],
)
def test_a_fault_passes_once_all_its_mappings_are_accepted(sides, rows, kind):
    def statuses(accepted):
        faults = found(sides, *rows, decisions=sssom("d.tsv", [ROWS[0], *accepted]))
        return {status for its_kind, _, status, _ in faults if its_kind == kind}

    assert statuses(rows) == {"accepted"}
    assert statuses(rows[:-1]) == {"warning" if kind == "better-partner" else "new"}


def test_an_acceptance_of_other_releases_does_not_count(cli, sides):
    sssom("m.tsv", [*ROWS, ("S:2", "T:404")])
    header = SSSOM_HEADER + "subject_id\tobject_id\tpredicate_id\tobject_source_version\n"
    for checksum, status in [
        ("", 0),
        (version_of_file("t.obo"), 0),
        (version_of_file("s.obo"), 1),
        ("sha256:0123456789ab", 1),
    ]:
        Path("d.tsv").write_text(f"{header}S:2\tT:404\tskos:exactMatch\t{checksum}\n")
        done = cli("check", "m.tsv", "--source=s.obo", "--target=t.obo", "--decisions=d.tsv")
        assert done.status == status
        assert ("1 acceptance given for other releases" in done.err) == bool(status)


def version_of_file(name):
    return "sha256:" + hashlib.sha256(Path(name).read_bytes()).hexdigest()[:12]
