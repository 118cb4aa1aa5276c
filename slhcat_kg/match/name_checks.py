"""The warnings of `check`: mappings that break no logic, but whose names speak against them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from slhcat_kg.match.audit import PLAINLY_BETTER, Audit, without_imports
from slhcat_kg.match.faults import Fault, FaultKind, FaultStatus
from slhcat_kg.match.support import supported
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.mapping import Mapping, MappingSet, Statement
from slhcat_kg.model.namespaces import imported
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import log
from slhcat_kg.model.row_ruling import RowRuling, pair_of

_WARNING = FaultStatus.WARNING
_CLEAR_LEAD = 0.25  # of a better partner, where members or domains and ranges support both


class NameChecks:
    def __init__(
        self,
        ontologies: Sequence[Ontology],
        mappings: MappingSet,
        ruling: RowRuling,
        named: Callable[[str], str],
    ) -> None:
        self._ontologies, self._ruling, self._named = ontologies, ruling, named
        self._otherwise = {pair_of(m) for m in mappings.rows if m.negated or not m.is_equivalence}
        rows = [m for m in mappings.asserted if m.is_equivalence]
        try:
            self._doubts = self._doubted(rows)
        except InputError as error:  # for want of WordNet, which must not stop an offline gate
            log.warning("The names of the ends were not compared: %s", error)
            self._doubts = {}

    def warnings(self, rows: Sequence[Mapping]) -> Iterator[Fault]:
        yield from filter(None, (self._doubts.get(row.statement) for row in rows))
        labels = {(m.subject, m.subject_label) for m in rows}
        labels |= {(m.object, m.object_label) for m in rows}
        yield from filter(None, (self._stale(iri, label) for iri, label in sorted(labels) if label))

    def _doubted(self, rows: Sequence[Mapping]) -> dict[Statement, Fault]:
        pairs = [(row.subject, row.object) for row in rows]
        source, target = (
            without_imports({i: e for i, e in o.entities.items() if o.owns(i)}, imported(o), pairs)
            for o in self._ontologies
        )
        audit = Audit(source, target, pairs)
        doubts = {row.statement: fault for row in rows if (fault := self._doubt(row, audit))}
        faults = doubts.values()
        asked = {(f.entity, iri) for f in faults for iri in (*f.others, f.suggestion) if iri}
        support = supported(self._ontologies, asked, pairs)

        def stands(fault: Fault) -> bool:
            present = support.get((fault.entity, fault.others[0]), 0)
            better = support.get((fault.entity, fault.suggestion or ""), 0)
            return not present or better - present > _CLEAR_LEAD

        return {row: fault for row, fault in doubts.items() if stands(fault)}

    def _doubt(self, row: Mapping, audit: Audit) -> Fault | None:
        """A better partner for the subject comes before one for the object."""
        named, ends = self._named, (row.subject, row.object)
        for kept, partner in ends, ends[::-1]:
            mapped = f"{named(kept)} is mapped to {named(partner)}"
            for better, lead in audit.rivals(kept, partner):
                new = replace(row, subject=kept, object=better)
                if lead >= PLAINLY_BETTER and self._may_suggest(row, new):
                    reason = f"{mapped}, but {named(better)} matches it better"
                    kind = FaultKind.BETTER_PARTNER
                    return Fault(kind, kept, (partner,), reason, _WARNING, better)
        if audit.is_unlike(*ends):
            reason = f"{named(ends[0])} and {named(ends[1])} are unlikely to be the same thing"
            return Fault(FaultKind.UNLIKE, ends[0], ends[1:], reason, _WARNING)
        return None

    def _may_suggest(self, old: Mapping, new: Mapping) -> bool:
        return pair_of(new) not in self._otherwise and not self._ruling.refuses(old.statement, new)

    def _stale(self, iri: str, written: str) -> Fault | None:
        """A label is fresh if the entity has it in any language, and in any letter case."""
        owners = [o for o in self._ontologies if iri in o and o.all_labels(iri)]
        if not owners or any(o.labels[iri].text == written or iri in o.retired for o in owners):
            return None
        texts = [text for owner in owners for text in owner.all_labels(iri)]
        spellings = [*(t.value for t in texts), *(f'"{t.value}"@{t.language}' for t in texts)]
        if search_key(written) in map(search_key, spellings):
            return None
        reason = f'{self._named(iri)} is called "{written}" in the mappings'
        return Fault(FaultKind.STALE_LABEL, iri, (), reason, _WARNING, texts[0].value)
