"""The changes between two files."""

from collections.abc import Sequence
from pathlib import Path

from slhcat_kg.evolve.changes import compare
from slhcat_kg.evolve.releases import Releases
from slhcat_kg.model.change import Change
from slhcat_kg.model.garbage import collecting_rarely
from slhcat_kg.model.namespaces import within
from slhcat_kg.model.progress import log
from slhcat_kg.model.reading import Reading
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.plan import FileName


@collecting_rarely()
def diff(
    old: FileName,
    new: FileName,
    *,
    namespaces: Sequence[str] = (),
    store: Store | None = None,
    skip_bad_lines: bool = False,
) -> list[Change]:
    """By entity, then kind. Both releases stay in the store, as after `load`."""
    paths = Path(old), Path(new)
    with Releases.opened(store or Store(), paths, [], Reading(skip_bad_lines)) as releases:
        before, after = map(releases.entities, paths)
        if not any(iri in after for iri in before):
            log.warning("The files have no entity in common. Are they releases of one ontology?")
        chosen = within(namespaces, {*before, *after})
        changes = [c for c in compare(before, after) if not namespaces or c.entity in chosen]
        releases.transaction.publish()
    return changes
