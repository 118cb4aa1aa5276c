"""The edits of a patch. A new mapping says who made it, from what, and for which releases."""

from collections.abc import Mapping as Map
from collections.abc import Sequence
from dataclasses import dataclass, replace

from slhcat_kg import __version__
from slhcat_kg.evolve.repair.repairs import moved
from slhcat_kg.evolve.step import Step
from slhcat_kg.evolve.wording import named
from slhcat_kg.formats.display import abbreviated
from slhcat_kg.model.mapping import Edit, Mapping
from slhcat_kg.model.verdicts import WITH_ITS_GROUP, justification_of
from slhcat_kg.model.vocabulary import iri_of


@dataclass(frozen=True)
class Editor:
    step: Step
    versions: Map[str, str]  # of the new releases, by the side's name

    def repaired(self, old: Mapping, new: Mapping) -> Edit:
        """The old mapping, followed by the ontology's own link to the successor, is a chain."""
        retired = " and ".join(
            f"the {end.role} is retired in release {self.versions[end.side.name]}"
            for end in self.step.ends(old)
            if end.is_dead
        )
        tool = {"mapping_tool": "slhcat-kg", "mapping_tool_version": __version__}
        by_whom = f"slhcat-kg, as {retired}"
        return Edit(old, self._signed(old, new, iri_of("semapv:MappingChaining"), tool, by_whom))

    def overruled(self, old: Mapping, verdict: Mapping, further: Sequence[Mapping]) -> Edit:
        if verdict.negated:
            return Edit(old, None)
        new, *also = (self._chosen(old, one) for one in (verdict, *further))
        return Edit(old, new, also)

    def _chosen(self, old: Mapping, verdict: Mapping) -> Mapping:
        new = replace(old, **verdict.statement._asdict())
        for end in self.step.ends(new):
            if end.iri != getattr(old, end.role) and end.iri in end.side.live:
                new = moved(new, end, end.iri)
        releases = "s" * (len(self.versions) > 1) + " " + " and ".join(self.versions.values())
        unseen = f" {WITH_ITS_GROUP}" * verdict.is_unseen
        by_whom = f"a curator's verdict{unseen}, for the release{releases}"
        return self._signed(old, new, justification_of(verdict), verdict.slots, by_whom)

    def _signed(
        self,
        old: Mapping,
        new: Mapping,
        justification: str,
        slots: Map[str, str],
        by_whom: str,
    ) -> Mapping:
        subject, value = (named(end.side, end.iri) for end in self.step.ends(old))
        was = f"{subject} {abbreviated(old.predicate, self.step.source.prefixes)} {value}"
        earlier = f". The old row's comment: {old.comment}" if old.comment else ""
        versions = {
            f"{end.role}_source_version": self.versions[end.side.name]
            for end in self.step.ends(new)
            if end.side.is_given and not end.is_outside
        }
        return replace(
            new,
            confidence=None,
            justification=justification,
            comment=f"Put in the place of {was} by {by_whom}{earlier}",
            slots={**slots, **versions},
        )
