"""Which rows of a mapping set a curator has accepted, for the ontologies that `check` was given."""

from collections.abc import Sequence, Set

from slhcat_kg.model.iris import is_literal
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.row_ruling import RowRuling
from slhcat_kg.model.verdicts import VERSION_PREFIX


class Acceptance(RowRuling):
    def __init__(
        self,
        verdicts: Sequence[Mapping],
        rows: Sequence[Mapping],
        ontologies: Sequence[Ontology],
        checksums: Sequence[str],
    ) -> None:
        self._ontologies, self._checksums = ontologies, checksums
        super().__init__(verdicts, [row.statement for row in rows], {}, set(checksums))

    def outdated(self) -> int:
        """How many rows were accepted for other releases only."""
        seen = (row for row, verdict in self.decided.items() if not verdict.is_unseen)
        return sum(row not in self.overruled and not self.keeps(row) for row in seen)

    def has_live_ends(self, verdict: Mapping) -> bool:
        return True  # nothing is written

    def is_under(self, specific: str, general: str) -> bool:
        return False  # no equivalent is ruled out by lying under a rejected class

    def dead_in(self, row: Mapping) -> Set[str]:
        """`check` has no page to give checksums, so a typed verdict covers a dead end too."""
        if not any(version.startswith(VERSION_PREFIX) for version in row.versions):
            return set()
        return {
            checksum
            for ontology, checksum in zip(self._ontologies, self._checksums, strict=True)
            if not any(map(is_literal, ends := (row.subject, row.object)))
            and all(iri not in ontology or iri in ontology.retired for iri in ends)
        }

    def successors(self, row: Mapping) -> Set[str]:
        return set()
