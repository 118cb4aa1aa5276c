"""One matching, from input files to output files and the store."""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from slhcat_kg.formats.display import printable
from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.formats.mappings.files import check_mapping_outputs
from slhcat_kg.match.candidates import classes_in, find_candidates
from slhcat_kg.match.cases import cases_of
from slhcat_kg.match.members import member_names
from slhcat_kg.match.selection import Choice, select
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.hierarchy import Label
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.prediction import Unmapped
from slhcat_kg.model.progress import log, stage
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Matching
from slhcat_kg.model.verdicts import Ruling, report_unused
from slhcat_kg.store import Store
from slhcat_kg.store.catalog import Invocation, Run
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs.plan import FileName, RdfInput, as_file, one_or_many, plan_ontology
from slhcat_kg.store.ontology.axioms import Axioms
from slhcat_kg.store.ontology.facts import read_ontology
from slhcat_kg.store.provenance import described, files_of
from slhcat_kg.store.results import add_results
from slhcat_kg.store.stubs import foreign_stubs

_CLASHES_SHOWN = 10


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
) -> Alignment:
    """Find the equivalent classes of two ontologies of like detail.

    `decisions` is an SSSOM file of a curator's verdicts. If anything fails, the store and the files
    in `out` stay as they were.
    """
    store, settings, reading = store or Store(), settings or Matching(), reading or Reading()
    curated = Decisions.read(Path(decisions)) if decisions else None
    with tempfile.TemporaryDirectory() as scratch:
        paths = as_file(source, Path(scratch), "source"), as_file(target, Path(scratch), "target")
        outputs = [Path(path) for path in one_or_many(out)]
        check_mapping_outputs(outputs, [*paths, *map(Path, filter(None, [decisions]))])
        inputs = [plan_ontology(paths[0]), plan_ontology(paths[1], is_target=True)]
        read = {given.graph: path for given, path in zip(inputs, paths, strict=True)}
        read |= {"decisions": curated.path} if curated else {}
        invocation = Invocation.of(store.folder, read, reading, skos)
        run = Run([inputs[0].graph], inputs[1].graph, invocation=invocation)
        with store.writing() as writer:
            draft = writer.draft_with(inputs, reading, without=run.result_graphs)
            draft.keep_as_earlier_snapshot()
            sides = [Graphs(draft.database, [given.graph]) for given in inputs]
            with stage("Read the classes and their members"):
                ontologies = list(map(read_ontology, sides, paths))
                ours, theirs = map(_classes, ontologies, sides, paths)
                if ours.keys() <= theirs.keys():
                    raise InputError("the target has these very classes, by IRI", path=paths[0])
                members = member_names(sides[0], ours), member_names(sides[1], theirs)
            ruling = Ruling.of(curated.verdicts if curated else (), ours, theirs)
            if curated:
                report_unused(curated.path.name, ruling.unused)
            with stage("Compared names, members and hierarchies"):
                candidates = find_candidates(ours, theirs, members, ruling)
            labels = {iri: Label(entity.label) for iri, entity in {**theirs, **ours}.items()}

            def label(iri: str) -> str:
                return labels[iri].text if iri in labels else name_from_iri(iri)

            with stage("Chose among the candidates"):
                axioms = Axioms.read(Graphs(draft.database, [*run.sources, run.target]))
                choices = list(select(candidates, axioms, ontologies, settings, label, ruling))
            _report_clashes(choices, label)

            mappings = [
                Mapping(c.source, relation, c.target, c.score, method=decision.method)
                for c, decision, relation in choices
                if relation
            ]
            mappings.sort(key=lambda mapping: (mapping.subject, mapping.object))
            cases = cases_of(ours, candidates, choices)
            recorded = json.dumps({"command": "match", **asdict(settings)})
            run = described(run, draft, recorded, curated)
            alignment = Alignment(
                mappings,
                {c.iri: Unmapped(d.method) for c in cases if (d := c.decision) and not d.target},
                {iri: labels[iri] for m in mappings for iri in (m.subject, m.object)},
                run.annotations,
                files_of(run, draft),
                ruling.unused,
            )
            add_results(draft, run, mappings, cases)
            alignment.write(*outputs, skos=skos)
            writer.publish(run)
    return alignment


def _report_clashes(choices: Sequence[Choice], label: Callable[[str], str]) -> None:
    clashes = [(c, decision) for c, decision, _ in choices if decision.method == Unmapped.CLASH]
    for c, decision in clashes[:_CLASHES_SHOWN]:
        pair = f"{label(c.source)} = {label(c.target)}"
        log.info("Left out %s", printable(f"{pair}: {decision.reason}"))
    if len(clashes) > _CLASHES_SHOWN:
        log.info("… and %d more, which `explain` shows", len(clashes) - _CLASHES_SHOWN)


def _classes(ontology: Entities, graphs: Graphs, path: Path) -> Entities:
    stubs = foreign_stubs(graphs)
    if not (classes := {i: e for i, e in classes_in(ontology).items() if i not in stubs}):
        raise InputError("the file has no classes in use", hint="is this the ontology?", path=path)
    return classes
