"""What `match` would put in the place of an end."""

from slhcat_kg.evolve.risk.partners import Partners
from slhcat_kg.evolve.step import End, Step
from slhcat_kg.match.candidates import classes_in, find_candidates
from slhcat_kg.model.entity import Entities, Entity
from slhcat_kg.model.mapping import Mapping, Scope
from slhcat_kg.model.settings import Matching


def replacement(step: Step, partners: Partners, mapping: Mapping, end: End) -> str | None:
    """The best match for the end's equivalent or, if the end is retired, for the end as it was.

    Only the few classes with similar names are put to the matcher, with their parents.
    """
    is_retired = end.iri not in end.side.live
    models = {
        model.iri: entity
        for model in step.ends(mapping)
        if (is_retired if model == end else mapping.scope is Scope.EQUAL)
        and not model.is_nameless
        and (entity := model.side.described(model.iri) or _as_labelled(mapping, model))
        and not entity.is_property
    }
    shortlist = {
        iri for entity in models.values() for iri, _ in partners.nearest(end.side, entity)
    } - {end.iri}
    if not shortlist:
        return None
    candidates = find_candidates(models, _with_parents(shortlist, end.side.live))
    good = (c for c in candidates if c.probability >= Matching.threshold and c.target in shortlist)
    return next((candidate.target for candidate in good), None)


def _as_labelled(mapping: Mapping, end: End) -> Entity | None:
    """Of an end that neither release has, the row may still give the name."""
    label = getattr(mapping, f"{end.role}_label") if end.is_dead else ""
    return Entity(label, labels=frozenset([label])) if label else None


def _with_parents(iris: set[str], ontology: Entities) -> Entities:
    wanted = iris.union(*(ontology[iri].parents for iri in iris))
    return classes_in({iri: ontology[iri] for iri in sorted(wanted) if iri in ontology})
