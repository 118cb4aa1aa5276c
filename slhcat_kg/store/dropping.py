"""What goes when a graph is dropped, and what a store holds that could be."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from slhcat_kg.store.catalog import GRAPH_NAMESPACE, RUN_NAMESPACE, Catalog, run_of
from slhcat_kg.store.reader import find_graphs


def graphs_to_drop(catalog: Catalog, names: Sequence[str]) -> list[str]:
    """A run goes whole, and goes with any of its inputs. Its inputs stay."""
    runs, chosen = set(), set()
    known = set(map(run_of, catalog.graphs)) - {""}
    for name in names:
        if (run := f"{RUN_NAMESPACE}{name.removeprefix(RUN_NAMESPACE).rstrip(':')}:") in known:
            runs.add(run)
        else:
            chosen.update(find_graphs(catalog, name))
    runs |= set(map(run_of, chosen)) - {""}
    runs |= {run for run, inputs in catalog.inputs_of_runs().items() if chosen & {*inputs}}
    return [iri for iri in catalog.graphs if iri in chosen or run_of(iri) in runs]


def contents(catalog: Catalog) -> Iterator[tuple[str, str]]:
    """Each name that `drop` takes, with what it stands for."""
    inputs = catalog.inputs_of_runs()
    latest = {run.namespace for run in (catalog.latest_run, catalog.latest_comparison) if run}
    for iri, record in catalog.graphs.items():
        if not run_of(iri):
            yield iri, f"{record.triples:,} triples"
    for run in sorted(set(map(run_of, catalog.graphs)) - {""}):
        kind = "an alignment" if run + "mappings" in catalog.graphs else "an impact or backtest"
        names = (
            unquote(Path(iri.removeprefix(GRAPH_NAMESPACE)).name) for iri in inputs.get(run, ())
        )
        said = f"{kind} of {', '.join(names)}" if run in inputs else kind
        yield run.removeprefix(RUN_NAMESPACE).rstrip(":"), said + " (the latest)" * (run in latest)
