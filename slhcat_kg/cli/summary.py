"""The closing summary of `align` and `match`."""

from collections import Counter
from typing import TYPE_CHECKING

from slhcat_kg.cli.options import tell
from slhcat_kg.model.mapping import Relation
from slhcat_kg.model.progress import counted

if TYPE_CHECKING:
    from slhcat_kg.formats.mappings.alignment import Alignment


def summarise(alignment: "Alignment") -> None:
    properties = {one.iri for one in alignment.predictions if one.is_of_property}
    decisions = [decision for iri, decision in alignment.mapped if iri not in properties]
    unmapped = alignment.unmapped
    equivalences = [decision.relation for decision in decisions].count(Relation.EQUIVALENT)
    tell("")
    mapped = len({iri for iri, _ in alignment.mapped} - properties)
    total = counted(mapped + len(unmapped), "class")
    tell(f"Mapped {mapped:,} of {total} ({counted(equivalences, 'equivalence')})")
    for method, count in Counter(decision.method for decision in decisions).most_common():
        tell(f"{count:>11,}  {method}")
    tell(f"Left {len(unmapped):,} unmapped")
    for why, count in Counter(unmapped.values()).most_common():
        tell(f"{count:>11,}  {why}")
    if properties:
        tell(f"Mapped {len(properties):,} {'properties' if len(properties) > 1 else 'property'}")
