"""The axioms and new triples of the latest run, as two graphs of the store."""

from collections.abc import Iterator

from pyoxigraph import NamedNode

from slhcat_kg.enrich.output import annotations, restriction, statements
from slhcat_kg.enrich.result import Enrichment, PropertyAxiom
from slhcat_kg.formats.versions import require_format
from slhcat_kg.model.vocabulary import SUBCLASS_OF
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.reader import Reader

FORMAT_VERSION = 1


def graphs_for(run: Run, enrichment: Enrichment) -> dict[str, Iterator[str]]:
    axioms, enriched = run.enrichment_graphs
    triples = statements([*enrichment.types, *enrichment.facts])
    return {axioms: _axioms(axioms, enrichment), enriched: triples}


def _axioms(graph: str, enrichment: Enrichment) -> Iterator[str]:
    """The restriction itself is annotated, which takes half the triples of OWL's way."""
    yield f"<{graph}> slhcat:formatVersion {FORMAT_VERSION} .\n"
    for axiom in (*enrichment.axioms, *enrichment.tendencies):
        link = "slhcat:tendsTo" if axiom.is_tendency else "rdfs:subClassOf"
        yield f"<{axiom.category}> {link} [ {restriction(axiom)} ; {annotations(axiom)} ] .\n"


def stored_axioms(reader: Reader, category: str) -> list[PropertyAxiom]:
    """With its tendencies, the most confident first. None, if `enrich` has not followed the run."""
    graph = reader.latest_run().enrichment_graphs[0]
    if graph not in reader.catalog.graphs:
        return []
    graphs = Graphs(reader.database, [graph])
    for _, version in graphs.rows("enrich/format", graph=NamedNode(graph)):
        require_format("the axioms have", int(version), FORMAT_VERSION, reader.folder)
    found = []
    rows = graphs.terms("enrich/axioms", category=NamedNode(category))
    for _, link, on, value, confidence, *texts in rows:
        basis, pattern, reason = (text.value for text in texts)
        said = category, on.value, value, float(confidence.value)
        found.append(PropertyAxiom(*said, basis, pattern, reason, link != SUBCLASS_OF))
    return sorted(found, key=lambda axiom: (-axiom.confidence, axiom.property, str(axiom.value)))
