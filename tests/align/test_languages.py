"""Sources that are not in English."""

from pathlib import Path

import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from tests.align.targets import by_label, shop, tree
from tests.helpers import turtle

GERMAN = (
    "Hundefutter Katzenstreu Vogelkäfige Tennisschläger Tastaturen Drucker Kopfhörer Klaviere "
    "Gitarren Geigen Brot Käse"
)


def tagged(*labels):
    lines = (f":c{n} a owl:Class ; rdfs:label {some} ." for n, some in enumerate(labels))
    return turtle(Path("source.ttl"), "\n".join(lines))


def test_a_list_in_another_language_is_refused_unless_it_is_declared_english(cli):
    Path("names.txt").write_text(GERMAN.replace(" ", "\n"), "utf-8")
    command = "align", "names.txt", "--target", shop(), "--out", "m.ttl"
    done = cli(*command)
    assert done.status != 0
    assert "names.txt: the source's labels are mostly not in English" in done.err
    assert "--language" in done.err
    assert not Path("m.ttl").exists()
    assert cli(*command, "--language", "en").status == 0


def test_the_message_names_the_labels_tag():
    with pytest.raises(InputError, match="mostly in `de`"):
        align(tagged('"Gitarren"@de', '"Geigen"@de'), shop())


def test_english_labels_beside_others_are_enough():
    found = align(tagged('"Gitarren"@de, "Electric guitars"@en'), shop())
    assert by_label(found) == {"Electric guitars": "Guitars"}


def test_names_in_the_targets_own_words_pass(aligned):
    species = [f"{genus} {kind}" for genus in ("Zorbus", "Qualia") for kind in GERMAN.split()]
    found = aligned(species, target=tree({"Taxa": species}))
    assert by_label(found) == dict(zip(species, species, strict=True))


def test_the_papers_methods_read_only_english(aligned):
    with pytest.raises(InputError, match="reads only English"):
        aligned(["Seen"], method="rules", language="de")


def test_a_declared_language_is_read_by_the_multilingual_encoder():
    source = tagged('"Gitarren"@de, "Qzxv"@en', '"Kopfhörer"@de', '"Schrippen"@de')
    target = shop()
    target.write_text(target.read_text() + ':Bread skos:altLabel "Schrippen"@de .')
    found = align(source, target, settings=Settings(language="de-AT"))
    first = {one.label: local_name(one.candidates[0].target) for one in found.predictions}
    assert first == {
        "Gitarren": "Guitars",
        "Kopfhörer": "Headphones",
        "Schrippen": "Bread",
    }
