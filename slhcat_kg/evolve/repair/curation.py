"""What a curator's verdicts say about the rows of an alignment, given the new releases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from slhcat_kg.evolve.step import Step
from slhcat_kg.model.mapping import Mapping, Statement
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.row_ruling import RowRuling, pair_of
from slhcat_kg.model.verdicts import NO_TERM, Unused, forbids

_NOT_IN_USE = "the new releases have no such class in use"


class Curation(RowRuling):
    def __init__(
        self,
        step: Step,
        verdicts: Sequence[Mapping],
        versions: Set[str],
        releases: Sequence[Ontology],
    ) -> None:
        self._step, self._releases = step, releases
        located = [verdict if verdict.about else step.located(verdict) for verdict in verdicts]
        super().__init__(located, [mapping.statement for mapping in step.mappings], versions)
        self._rejections = defaultdict(list)  # by each end, as seen from it
        for verdict in self.rejections:
            self._rejections[verdict.subject].append(verdict)
            self._rejections[verdict.object].append(verdict.turned_round())
        self._given_up = set(map(pair_of, self.overruled))
        self.unused = list(self._unused())

    def obstacle(self, verdict: Mapping) -> str:
        for end in self._step.ends(verdict):
            stays = end.iri in (verdict.about or ())  # an end of its row, whatever that is
            is_exempt = end.is_literal or end.iri == NO_TERM or (verdict.about and end.is_outside)
            if not (end.iri in end.side.live or stays or is_exempt):
                return _NOT_IN_USE
        if not verdict.negated and (row := self._step.negated.get(verdict.claim)):
            line = f" (line {row.place})" * bool(row.place)
            return f"the alignment rejects that mapping with Not{line}; delete that row first"
        return ""

    def is_dead(self, row: Mapping) -> bool:
        return any(end.is_dead for end in self._step.ends(row))

    def successors(self, row: Mapping) -> Set[str]:
        return {iri for end in self._step.ends(row) for iri in end.side.successors(end.iri)}

    def refuses(self, old: Statement, new: Mapping) -> bool:
        rejections = self._rejections.get(new.subject, ())
        is_forbidden = any(forbids(verdict, new.object, self._is_under) for verdict in rejections)
        return is_forbidden or super().refuses(old, new) or pair_of(new) in self._given_up

    def _is_under(self, specific: str, general: str) -> bool:
        return any(o.in_use.is_under(specific, general) for o in self._releases if general in o)

    def _unused(self) -> Iterator[Unused]:
        for row, verdict in self.decided.items():
            if row not in self.overruled and not self.keeps(row) and self.is_dead(verdict):
                yield Unused(verdict, _NOT_IN_USE)
        pairs = set(map(pair_of, self._step.mappings))
        for verdict in self.unplaced:
            if why := self.obstacle(verdict):
                yield Unused(verdict, why)
            elif verdict.about:
                yield Unused(verdict, "the alignment has no such row")
            elif verdict.negated and pair_of(verdict) in pairs:
                yield Unused(verdict, "the alignment relates that pair in another way")
            elif not verdict.negated and verdict.object != NO_TERM:
                yield Unused(verdict, "it takes the place of no mapping, and none is added")
