"""The tasks that the weights of `match` are fitted on. None has anything of the OAEI's tasks.

Two are real alignments of diseases. The others have distant labels: one ontology is made into two
copies, which share some classes and call some of those by other names.
"""

import bz2
import random
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pyoxigraph import RdfFormat, parse

from slhcat_kg.language import wordnet
from slhcat_kg.match.members import MemberNames
from slhcat_kg.model.entity import Entities, Entity
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.store.inputs.loading import load_ontology, read_mappings

DATA = Path(__file__).resolve().parents[2] / "shared/data"
DISEASES = "evolution/mondo-doid/2022-08"
TUMOURS = "evolution/oncotree-doid/2025-10"
GENERAL = "evolution/dbpedia-schemaorg/2024-06"
NONE: frozenset[str] = frozenset()


@dataclass
class Task:
    kind: str
    source: Entities
    target: Entities
    right: set[tuple[str, str]]
    members: tuple[MemberNames, MemberNames] = field(default_factory=lambda: ({}, {}))
    judged: set[str] | None = None  # if the answers are incomplete, the classes that have theirs


def tasks():
    chance = random.Random(0)
    yield from diseases(chance)
    yield tumours()
    doid, jobs = classes(f"{DISEASES}/target.obo.gz"), classes("placement/esco-isco/source.csv")
    yield copies("synonyms", branches(doid, 2000, chance), chance, dealt=0.5, renamed=0.6)
    yield copies("synonyms", flat(branches(doid, 700, chance)), chance, dealt=0.3, renamed=0.6)
    yield copies("synonyms", branches(jobs, 500, chance), chance, dealt=0.6, renamed=0.3)
    general = [classes(f"{GENERAL}/{name}") for name in ("source.owl.gz", "target.ttl.gz")]
    names = "mesh-leaves", "shopify-google", "icd9-ccs"
    others = [classes(f"placement/{name}/target.ttl.gz") for name in names]
    for ontology in *general, *others:
        some = reworded(branches(ontology, 900, chance), chance)
        yield copies("reworded", some, chance, dealt=0.6, renamed=0.4)
    for ontology in (doid, *general, *others) * 12:
        some = branches(ontology, chance.choice([4, 10, 30, 60]), chance)
        some = some if ontology is doid else reworded(some, chance)
        some = flat(some) if chance.random() < 0.3 else some
        yield copies("small", some, chance, dealt=chance.uniform(0.3, 1), renamed=0.4)
    for shared, named in (0, 0), (0.2, 0), (0.03, 0.6):
        yield with_members(chance, shared, named)


@cache
def classes(name):
    ontology = load_ontology(DATA / name)
    entities = ontology.entities.items()
    return {i: e for i, e in entities if ontology.owns(i) and not (e.is_property or e.obsolete)}


def aligned(folder):
    source, target = (classes(f"{folder}/{side}.obo.gz") for side in ("source", "target"))
    rows = read_mappings(DATA / folder / "alignment.sssom.tsv").asserted
    pairs = {(m.subject, m.object) for m in rows if m.subject in source and m.object in target}
    return source, target, pairs


def diseases(chance):
    """Every class of the target has a partner, so some are taken away. So are the synonyms."""
    source, target, pairs = aligned(DISEASES)
    mapped = {one for one, _ in pairs}
    for kept, has_synonyms in (0.8, True), (0.8, False):
        ours = [i for i in source if chance.random() < (kept if i in mapped else 0.06)]
        theirs = only(target, [iri for iri in target if chance.random() < kept])
        if not has_synonyms:
            theirs = {i: e if chance.random() < 0.3 else plain(e) for i, e in theirs.items()}
        else:
            theirs = rearranged(theirs, chance)
        yield Task("diseases", only(source, ours), theirs, pairs)


def tumours():
    source, target, pairs = aligned(TUMOURS)
    return Task("tumours", source, target, pairs, judged={iri for pair in pairs for iri in pair})


def only(ontology, kept):
    """An edge leads past a class that is left out, to its parents."""
    kept = set(kept)

    def nearest(iri, seen):
        parents = (p for p in ontology[iri].parents if p in ontology and p not in seen)
        return {n for p in parents for n in ([p] if p in kept else nearest(p, {*seen, p}))}

    return {
        iri: replace(entity, parents=frozenset(nearest(iri, {iri})))
        for iri, entity in ontology.items()
        if iri in kept
    }


def rearranged(ontology, chance):
    """With a fifth of the classes under other parents, as if sorted by another principle."""
    inner = sorted({parent for entity in ontology.values() for parent in entity.parents})
    return {
        iri: replace(e, parents=frozenset([chance.choice(inner)])) if chance.random() < 0.2 else e
        for iri, e in ontology.items()
    }


def flat(ontology):
    return {iri: replace(entity, parents=NONE) for iri, entity in ontology.items()}


def plain(entity):
    return replace(
        entity, synonyms=NONE, loose_synonyms=NONE, broad_synonyms=NONE, narrow_synonyms=NONE
    )


def branches(ontology, size, chance):
    """So many classes, in whole families, since relatives are what a matcher confuses."""
    children, kept = defaultdict(list), {}
    for iri, entity in ontology.items():
        for parent in sorted(entity.parents & ontology.keys()):
            children[parent].append(iri)
    for top in chance.sample(sorted(children), len(children)):
        pending = [top]
        while pending and len(kept) < size:
            if (iri := pending.pop(0)) not in kept:
                kept[iri] = None
                pending += children.get(iri, ())
    return only(ontology, kept)


def reworded(ontology, chance):
    """With a synonym for each class, made as people make them."""

    def synonyms(entity):
        words = entity.label.lower().split()
        parents = sorted(entity.parents & ontology.keys())
        above = ontology[chance.choice(parents)].label.lower().split() if parents else []
        if above and len(above) < 3 and not set(above) & set(words):
            yield [*words, above[-1]] if chance.random() < 0.5 else [above[0], *words]
        if 0 < len(rest := [word for word in words if word not in above]) < len(words):
            yield rest
        for place, word in enumerate(words):
            if others := sorted(wordnet.synonyms(word) | wordnet.pertains_to(word)):
                yield [*words[:place], chance.choice(others), *words[place + 1 :]]

    found = {iri: [" ".join(words) for words in synonyms(e)] for iri, e in ontology.items()}
    return {
        iri: replace(entity, synonyms=frozenset(), loose_synonyms=frozenset(found[iri]))
        for iri, entity in ontology.items()
    }


def copies(kind, ontology, chance, dealt, renamed):
    """`dealt` of the leaves, and fewer inner classes, are on one side only.

    The second copy calls `renamed` of its classes by a synonym, and has no definitions.
    """
    inner = {parent for entity in ontology.values() for parent in entity.parents}
    kept = [], []
    for iri in ontology:
        is_dealt = chance.random() < (dealt / 2 if iri in inner else dealt)
        for side in [chance.randrange(2)] if is_dealt else (0, 1):
            kept[side].append(iri)
    source, target = (only(ontology, some) for some in kept)
    for iri, entity in target.items():
        others = sorted(entity.synonyms or entity.loose_synonyms)
        others = [name for name in others if not name.isupper()]
        label = chance.choice(others) if others and chance.random() < renamed else entity.label
        target[iri] = replace(plain(entity), label=label, labels=frozenset([label]))
        if iri in source and chance.random() < 0.8:
            source[iri] = replace(source[iri], synonyms=source[iri].synonyms - {label})
    for side in source, target:
        for iri, entity in side.items():
            # Real ontologies differ in their edges too.
            is_moved = chance.random() < 0.15
            parents = [ontology[p].parents & side.keys() for p in entity.parents if is_moved]
            side[iri] = replace(
                entity,
                parents=frozenset().union(*parents) if is_moved else entity.parents,
                loose_synonyms=NONE,
                broad_synonyms=NONE,
                narrow_synonyms=NONE,
                translations=NONE,
                definitions=entity.definitions if side is source else NONE,
            )
    right = {(f"{iri}/0", f"{iri}/1") for iri in source.keys() & target.keys()}
    return Task(kind, copy_of(source, "/0"), copy_of(target, "/1"), right)


def copy_of(ontology, suffix):
    return {
        iri + suffix: replace(e, parents=frozenset(p + suffix for p in e.parents), axioms=NONE)
        for iri, e in ontology.items()
    }


@cache
def categories():
    members = defaultdict(list)
    with bz2.open(DATA / "wikipedia/categories_lang=en_articles.ttl.bz2") as file:
        for quad in parse(file, RdfFormat.N_TRIPLES, lenient=True):
            members[quad.object.value].append(quad.subject.value)
    return {iri: some for iri, some in sorted(members.items()) if len(some) >= 30}


def with_members(chance, shared, named):
    """Wikipedia's categories on two sides, which share some of their members and names."""
    sides, members = ({}, {}), (defaultdict(list), defaultdict(list))
    for iri in chance.sample(list(categories()), 120):
        on = chance.choice([(0,), (1,), (0, 1), (0, 1), (0, 1)])
        label = name_from_iri(iri).removeprefix("Category:")
        others = [("00", "00"), (label, label.split()[0][::-1])]
        labels = (label, label) if chance.random() < named else chance.choice(others)
        for side in on:
            sides[side][f"{iri}/{side}"] = Entity(labels[side])
        for member in categories()[iri][:400]:
            for side in (0, 1) if chance.random() < shared else [chance.randrange(2)]:
                if side in on:
                    members[side][f"{iri}/{side}"].append(name_from_iri(member))
    right = {(iri, iri[:-1] + "1") for iri in sides[0] if iri[:-1] + "1" in sides[1]}
    return Task("members", *sides, right, (dict(members[0]), dict(members[1])))
