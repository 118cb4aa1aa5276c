"""Both classifiers, trained for real on a tiny set."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from slhcat_kg.align import Settings, Training, align
from slhcat_kg.align.case import Case, Context, Tools
from slhcat_kg.align.paper import saved
from slhcat_kg.align.paper.examples import Examples, distant_examples
from slhcat_kg.align.paper.method import Learner, classify
from slhcat_kg.align.paper.rules import decide_by_rules
from slhcat_kg.align.paper.training import train
from slhcat_kg.align.paper.verbalizer import related_words
from slhcat_kg.language.titles import read_title
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.prediction import Evidence, Example
from slhcat_kg.model.settings import Configuration
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.loading import temporary_graphs
from slhcat_kg.store.ontology.facts import ontology_in
from tests.helpers import DBO, classes_by_name, hierarchy, iri, turtle

MINILM, DISTILBERT = Settings.encoder, "distilbert/distilbert-base-uncased"
# Made-up heads, so that a model which has not learnt from the examples cannot know them.
HEADS = {"Blorps": "Lake", "Zibs": "River", "Frobs": "Museum"}
PLACES = ["Peru", "Chile", "Mali", "Japan", "Norway", "Kenya", "Cuba", "Laos", "Italy", "Fiji"]
NEW = {f"{head} in {place}": c for head, c in HEADS.items() for place in ("Ghana", "Spain")}
TRAININGS = {
    "bert": Training(MINILM, max_steps=25),
    "prompt": Training(DISTILBERT, hint=True, max_steps=50, batch_size=8, learning_rate=0.02),
}


@pytest.fixture(scope="module")
def tools(dbpedia):
    return Tools.load(dbpedia, Settings())


@pytest.fixture(scope="module", params=TRAININGS)
def trained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    lexicon = folder / "lexicon.csv"
    lexicon.write_text("phrase,class\n" + "".join(f"{h},{c}\n" for h, c in HEADS.items()))
    source = hierarchy(folder / "source.ttl", [f"{h} in {p}" for h in HEADS for p in PLACES])
    settings = Settings(request.param, lexicon=lexicon, training=TRAININGS[request.param])

    def among_few(labels, vocabulary, encoder):
        """Encoding all of the model's words takes as long as training."""
        return related_words(labels, sorted(vocabulary)[::10], encoder)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("slhcat_kg.align.paper.method.related_words", among_few)
        alignment = align(
            [source], store=Store(folder / "store"), settings=settings, save_model=folder / "model"
        )
    return alignment, source, Settings(request.param, training=Training(str(folder / "model")))


def test_it_learns_and_the_saved_model_classifies_new_names(trained, store, tmp_path):
    alignment = align([hierarchy(tmp_path / "new.ttl", NEW)], store=store, settings=trained[2])
    assert classes_by_name(alignment) == NEW
    assert {mapping.method for mapping in alignment.mappings} == {trained[2].method}


def test_the_saved_model_gives_the_same_answers(trained, store):
    first, source, settings = trained
    assert align([source], store=store, settings=settings).mappings == first.mappings
    description = json.loads(Path(settings.training.model, "classifier.json").read_text())
    assert description["format_version"] == 1
    assert description["classes"] == sorted(DBO + name for name in HEADS.values())


def test_the_saved_model_is_applied_again_until_another_method_is_named(trained, cli):
    first, source, settings = trained
    align(source, settings=settings)
    assert align().mappings == first.mappings
    assert "with --method rules\n" in cli("align", "--method=rules", "--out=m.ttl").err


def test_a_model_for_another_target_is_refused(trained, store, tmp_path):
    target = turtle(tmp_path / "target.ttl", "dbo:Lake a owl:Class . dbo:River a owl:Class .")
    with pytest.raises(InputError, match="another target"):
        align([trained[1]], target, store=store, settings=trained[2])


def test_the_classifier_chooses_among_inherited_classes(trained, dbpedia):
    classifier = saved.load(Path(trained[2].training.model), dbpedia)
    case = Case(iri("x"), "Blorps in Peru", read_title("Blorps in Peru"))
    case.evidence = [Evidence("inheritance", DBO + name, 1, "") for name in ("River", "Museum")]
    classify(classifier, [case])
    assert case.target in (DBO + "River", DBO + "Museum")
    assert case.evidence_from(classifier.method)[0].target == DBO + "Lake"


@pytest.fixture
def ruled(tmp_path, tools):
    """Forty families of six siblings, decided by the rules."""
    edges = [
        (f"{head} of valley {family}-{child}", f"Blorp {family}x")
        for family, head in enumerate(["Lakes", "Museums"] * 20)
        for child in range(6)
    ]
    settings = Settings("bert", training=Training(MINILM, sample=60, patience=2, max_steps=500))
    with temporary_graphs([hierarchy(tmp_path / "source.ttl", [], edges)]) as graphs:
        context = Context(ontology_in(graphs), tools, settings)
        decide_by_rules(context)
        yield context, dict(edges)


def test_siblings_enlarge_the_training_set_and_never_cross_the_split(ruled):
    context, family_of = ruled
    held_out = {iri(name) for name in family_of if name.endswith("-0")}
    context.own_examples.append(Example("Tarns", DBO + "Lake"))
    examples = distant_examples(context, held_out)
    training, validation = (
        {e.name for e in side} for side in (examples.training, examples.validation)
    )
    assert (len(validation), "Tarns" in training) == (6, True)
    assert len(training) > 100
    assert not {family_of.get(n) for n in training} & {family_of[n] for n in validation}
    assert not held_out & set(map(iri, training | validation))


def test_training_stops_early_when_validation_gets_worse(ruled, tools):
    context, _ = ruled
    context.settings = replace(
        context.settings, training=replace(context.settings.training, max_steps=1)
    )
    classifier, _ = Learner(context.settings, tools).trained(context)
    classifier.settings = replace(classifier.settings, max_steps=500)
    lake, museum = DBO + "Lake", DBO + "Museum"
    contradictory = Examples([Example("Tarns", lake)], [Example("Tarns", museum)])
    assert train(classifier, contradictory, seed=0) == 3


def test_the_verbalizer_has_ten_words_of_any_length(tools):
    vocabulary = "pond river water sea lagoon goal team sport ball athlete coach tax ##ing"
    lake, player = related_words(["lake", "soccer player"], vocabulary.split(), tools.encoder)
    assert (len(set(lake)), lake[0], player[0]) == (10, "lake", "soccer player")
    assert "pond" in lake
    assert "tax" not in lake


def test_too_few_names_to_learn_from(aligned):
    with pytest.raises(InputError, match="too few"):
        aligned(["Lakes", "Rivers"], method="bert", training=Training(MINILM))


def test_a_model_without_a_masked_word_head_cannot_be_prompted(aligned):
    with pytest.raises(InputError, match="does not suit"):
        aligned(["Lakes"], method="prompt", training=Training(MINILM))


def test_a_folder_of_other_files_is_not_overwritten_with_a_model(tools, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="is no saved classifier"):
        Learner(Settings("bert"), tools, tmp_path)


def test_the_papers_configurations_add_one_source_at_a_time():
    b, c, d, e, f, g = (Settings().as_in_paper(Configuration(name)) for name in "bcdefg")
    assert [x.without - y.without for x, y in ((b, c), (c, d), (d, e))] == [
        {"ner"},
        {"inheritance", "siblings"},
        {"wordnet"},
    ]
    assert [(x.method, x.training.hint) for x in (e, f, g)] == [
        ("bert", False),
        ("prompt", False),
        ("prompt", True),
    ]
