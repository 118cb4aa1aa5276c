import json
import random
import shutil
from pathlib import Path

import pytest
from sklearn.metrics import average_precision_score

from slhcat_kg.evaluate.scores import Averages
from slhcat_kg.evolve import backtest
from slhcat_kg.evolve.risk.methods import Forecaster
from slhcat_kg.evolve.scores import Scores
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.settings import FORECASTING_METHODS
from slhcat_kg.store import Store
from tests.evolve.worlds import OBO, QUICK, series, sssom
from tests.helpers import HEADER, select


def test_every_method_is_scored_on_changes_and_on_mappings(cli, store):
    done = cli("backtest", series("past"), "--json", "--dimensions", 16)
    [step] = json.loads(done.out)["steps"]
    assert (step["train"], step["test"]) == ("v1 to v2", "v2 to v3")
    assert list(step["changes"]) == list(step["mappings"]) == list(FORECASTING_METHODS)
    assert len(FORECASTING_METHODS) == 3 + 11
    counts = step["counts"]
    assert (counts["mappings"], counts["removed"]) == (27, 3)
    share = counts["affecting"] / counts["near"]
    assert step["changes"]["constant"]["average_precision"] == pytest.approx(share)
    assert step["changes"]["auto"]["average_precision"] > share
    for method in ("rule", "auto"):
        assert step["mappings"][method]["average_precision"] == 1
    assert {"auto-with-rdf2vec", "rdf2vec-forest-stale"} <= step["variants"].keys()

    labels = "SELECT ?entity { ?entity slhcat:affecting true }"
    assert len(select(store, labels)) == counts["affecting"]
    assert select(store, labels, graphs=["changes-v2"]) != select(store, labels)
    assert select(store, "SELECT * { obo:S_0 rdfs:label ?l }", graphs=["source-v1"])


def test_the_table(cli):
    out = cli("backtest", series("past"), "--method", "knn", "--radius", 1).out
    assert "Of 27 mappings, 3 were removed or altered" in out
    assert "rdf2vec-knn" in out
    assert "rdf2vec-lr" not in out


def test_nothing_from_the_new_alignment_reaches_a_prediction(monkeypatch):
    """The last alignment is replaced, and so is every copy of it inside the new ontologies."""
    predictions = []
    predict = Forecaster.predict

    def recording(self, method):
        predictions[-1].append(predict(self, method))
        return predictions[-1][-1]

    monkeypatch.setattr(Forecaster, "predict", recording)
    trials = []
    for folder, shift in ("honest", 0), ("other", 7):
        last = series(folder) / "v3"
        pairs = [(n, (n + shift) % 60) for n in range(30 - 3 * shift, 60 - shift)]
        sssom(last / "alignment.sssom.tsv", [(f"S:{s}", f"T:{t}") for s, t in pairs])
        text = (last / "source.obo").read_text()
        for s, t in pairs:
            leaks = (
                f"xref: T:{t}\nequivalent_to: T:{t}\nis_a: T:{t}\nrelationship: part_of T:{t}\n"
                f"property_value: skos:exactMatch T:{t}\nconsider: T:{t}\n"
            )
            text = text.replace(f"id: S:{s}\n", f"id: S:{s}\n{leaks}")
        (last / "source.obo").write_text(text)
        predictions.append([])
        trials += backtest(folder, settings=QUICK, store=Store(f"{folder}-store"))
    assert len(predictions[0]) > len(FORECASTING_METHODS)
    assert predictions[0] == predictions[1]
    assert trials[0].counts.removed != trials[1].counts.removed


def test_a_series_may_mix_formats(store):
    expected = backtest(series("past"), methods=[], store=store)
    with store.query("CONSTRUCT WHERE { ?s ?p ?o }", graphs=["source-v2"]) as triples:
        Path("past/v2/Source.TTL").write_text(HEADER + "".join(f"{t} .\n" for t in triples))
    Path("past/v2/source.obo").unlink()
    Path("past/v3").rename("past/v10")
    [trial] = backtest("past", methods=[], store=store)
    assert (trial.changes, trial.mappings) == (expected[0].changes, expected[0].mappings)
    assert select(store, f"SELECT * {{ <{OBO}S_1> ?p ?o }}", graphs=["source-v10"])


def test_one_class_of_label_and_no_changes_are_said_and_not_scored(cli):
    done = cli(
        "backtest", series("calm", retired=0), "--json", "--dimensions=8", "--method=svm-rbf"
    )
    [step] = json.loads(done.out)["steps"]
    assert "lack one class of label" in done.err
    assert step["changes"]["rdf2vec-svm-rbf"]["average_precision"] is None
    assert step["changes"]["rdf2vec-svm-rbf"]["accuracy"] == 1
    for name in ("v2", "v3"):
        shutil.copytree("calm/v1", f"calm/{name}", dirs_exist_ok=True)
    done = cli("backtest", "calm", "--dimensions=8")
    assert done.status == 0
    assert "Of 0 changes, 0 are near" in done.out


def test_a_short_or_incomplete_series_is_refused():
    with pytest.raises(InputError, match="three releases or more, and there are 2"):
        backtest(series("short", releases=2))
    (series("past") / "v2/target.obo").unlink()
    with pytest.raises(InputError, match="v2: has no target file"):
        backtest("past")


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_is_scikit_learns_also_with_ties(seed):
    chance = random.Random(seed)
    answers = [True, *(chance.random() < 0.3 for _ in range(50))]
    values = [round(chance.random(), seed) for _ in answers]
    expected = average_precision_score(answers, values)
    assert Scores.of(answers, values, seed).average_precision == pytest.approx(expected)


def test_scores_of_a_case_worked_on_paper():
    answers = [True, False, True] + [False] * 17
    scores = Scores.of(answers, [0.9, 0.8, 0.4] + [0.1] * 17, seed=0)
    assert scores.average_precision == pytest.approx((1 + 2 / 3) / 2)
    assert (scores.top_tenth, scores.accuracy) == (0.5, 0.9)
    assert scores.positive == Averages(0.5, 0.5, 0.5)
    assert scores.negative.recall == pytest.approx(17 / 18)
    assert scores.interval[0] < scores.average_precision <= scores.interval[1]
    assert Scores.of(answers, [0.0] * 20, seed=0).top_tenth == pytest.approx(0.1)
