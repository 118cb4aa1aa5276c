"""One matching, from input files to output files and the store."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.formats.mappings.files import check_mapping_outputs
from slhcat_kg.formats.ontologies.imports import with_imports
from slhcat_kg.match.judging import judged
from slhcat_kg.match.predictions import predict, predict_properties
from slhcat_kg.match.scope import left_out
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.garbage import collecting_rarely
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import stage
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Matching
from slhcat_kg.model.verdicts import Ruling, Unused, report_unused
from slhcat_kg.ranking.judge import Judge
from slhcat_kg.store import Store
from slhcat_kg.store.catalog import Invocation, Run
from slhcat_kg.store.inputs.plan import FileName, RdfInput, as_file, one_or_many, plan_ontology
from slhcat_kg.store.results import add_results, described


@collecting_rarely()
def match(
    source: RdfInput,
    target: RdfInput,
    *,
    out: FileName | Sequence[FileName] = (),
    store: Store | None = None,
    settings: Matching | None = None,
    reading: Reading | None = None,
    skos: bool = False,
    decisions: FileName | None = None,
    judge: Judge | None = None,
) -> Alignment:
    """Find the equivalent classes and properties of two ontologies of like detail.

    `decisions` is an SSSOM file of a curator's verdicts, and `judge` a language model to ask.
    If anything fails, the store's graphs and the files in `out` stay as they were.
    """
    store, settings, reading = store or Store(), settings or Matching(), reading or Reading()
    curated = Decisions.read(Path(decisions)) if decisions else None
    with tempfile.TemporaryDirectory() as scratch:
        paths = as_file(source, Path(scratch), "source"), as_file(target, Path(scratch), "target")
        outputs = [Path(path) for path in one_or_many(out)]
        check_mapping_outputs(
            outputs, [*with_imports(paths), *map(Path, filter(None, [decisions]))]
        )
        inputs = store.known([plan_ontology(paths[0]), plan_ontology(paths[1], is_target=True)])
        read = {given.graph: path for given, path in zip(inputs, paths, strict=True)}
        read |= {"decisions": curated.path} if curated else {}
        invocation = Invocation.of(store.folder, read, reading, skos)
        run = Run([inputs[0].graph], inputs[1].graph, invocation=invocation)
        with store.transaction(inputs, reading) as transaction:
            transaction.replace(run.result_graphs)
            transaction.load_all()
            with stage("Read the classes"):
                sides = [transaction.ontology(given.graph) for given in inputs]
                skipped = left_out(sides, settings)
                ours, theirs = map(Ontology.without, sides, skipped)
            if ours.classes <= theirs.classes:
                raise InputError("the target has these very classes, by IRI", path=paths[0])
            ruling, on_properties = _rulings(curated.verdicts if curated else (), ours, theirs)
            unused = [*ruling.unused, *on_properties.unused]
            if curated:
                report_unused(curated.path.name, unused)
            under = partial(predict, ours, theirs, settings)
            predictions = (
                judged(judge, store.answers, ours, theirs, ruling, under, settings.threshold)
                if judge
                else under(ruling)
            )
            predictions += predict_properties(sides, skipped, predictions, settings, on_properties)
            predictions.sort(key=lambda prediction: prediction.iri)

            recorded = json.dumps({"command": "match", **asdict(settings)})
            run = described(transaction, run, recorded, curated, judge.model if judge else None)
            alignment = Alignment(predictions, sides[1].labels, run.annotations, unused)
            add_results(transaction, run, alignment, theirs)
            with alignment.writing(outputs, skos):
                transaction.publish(run)
    return alignment


def _rulings(verdicts: Sequence[Mapping], source: Ontology, target: Ontology) -> list[Ruling]:
    """On classes, and on properties."""
    properties = source.properties | target.properties
    on_properties = [v for v in verdicts if v.subject in properties]
    on_classes = [v for v in verdicts if v.subject not in properties]
    ruling = Ruling.of(on_properties, source.whole, target.whole)
    why = "of two properties, only an equivalence is written"
    unwritten = [Unused(v, why) for v in ruling.mappings() if not v.is_equivalence]
    return [
        Ruling.of(on_classes, source, target),
        replace(ruling, unused=[*ruling.unused, *unwritten]),
    ]
