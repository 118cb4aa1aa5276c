"""The figures of docs/enrich.md.

Usage: python benchmarks/enrichment.py [split | hidden | types | growth [CATEGORIES]] [--store DIR]

`split` hides a fifth of the known facts' subjects, and is the one to tune on.
"""

import argparse
import bz2
import csv
import hashlib
import random
import shutil
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from common import CORPORA, DATA, TARGET, WORK, show, timed_command
from generate import invented

from slhcat_kg.enrich.conflicts import Conflicts
from slhcat_kg.enrich.inference import inferred
from slhcat_kg.enrich.knowledge import read_knowledge
from slhcat_kg.enrich.members import pointed_to
from slhcat_kg.model.prediction import Status
from slhcat_kg.model.settings import MIN_FACT_CONFIDENCE
from slhcat_kg.model.vocabulary import PREFIXES, TYPE
from slhcat_kg.store import Store
from slhcat_kg.store.results import stored_predictions
from tests.enrich.worlds import align_as_given

# YAGO itself reads these from the names of categories.
CIRCULAR = "OnDate>", "isLocatedIn>", "isCitizenOf>", "hasWonPrize>", "isPoliticianOf>"
BINS = MIN_FACT_CONFIDENCE, 0.7, 0.8, 0.9, 1


def is_hidden(iri):
    return hashlib.sha256(f"dev:{iri}".encode()).digest()[0] % 5 == 0


def lines_of(name):
    return bz2.decompress((DATA / "facts" / name).read_bytes()).decode().splitlines(keepends=True)


def by_bin(rows):
    """For each range of confidence, the number of rows, their mean and the share that is right."""
    for low, high in pairwise(BINS):
        if some := [row for row in rows if low <= row[0] < high]:
            mean, right = (round(sum(row[n] for row in some) / len(some), 3) for n in (0, 1))
            show(confidence=low, count=len(some), mean=mean, right=right)


def timed_enrich(*arguments):
    return timed_command("enrich", *arguments, stages=True)


def facts(store, known, hidden_lines):
    out = WORK / "enriched.tsv"
    options = "--store", store, "--out", out, "--out", out.with_suffix(".nt")
    show(**timed_enrich(known, *options))
    hidden = {tuple(line.rstrip(" .\n").split(" ", 2)) for line in hidden_lines}
    slots, rows = {fact[:2] for fact in hidden}, []
    with out.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            value = row["value"] if row["value"][0] == '"' else f"<{row['value']}>"
            fact = f"<{row['subject']}>", f"<{row['property']}>", value
            if fact[:2] in slots:
                rows.append((float(row["confidence"]), fact in hidden, fact[1]))
    for name, some in {
        "all": rows,
        "dbo": [row for row in rows if PREFIXES["dbo"] in row[2]],
        "not circular": [row for row in rows if not row[2].endswith(CIRCULAR)],
    }.items():
        confirmed = sum(row[1] for row in some)
        show(properties=name, confirmed=confirmed, agreement=round(confirmed / len(some), 3))
    by_bin(rows)


def split(store):
    lines, known = lines_of("facts-known.nt.bz2"), WORK / "facts-split.nt"
    known.write_text("".join(line for line in lines if not is_hidden(line.split()[0])), "utf-8")
    facts(store, known, [line for line in lines if is_hidden(line.split()[0])])


def hidden(store):
    facts(store, DATA / "facts/facts-known.nt.bz2", lines_of("facts-hidden.nt.bz2"))


def types(store):
    """The types are hidden from `enrich`. The mappings were made with them."""
    with Store(store).reading() as reader, stored_predictions(reader) as stored:
        source, target = reader.ontology("source"), reader.ontology("target").in_use
        whole = read_knowledge(reader.graphs("source"), source, target, stored.all())
        gone = {iri: some for iri, some in whole.types.items() if is_hidden(iri)}
        rest = replace(whole, types={i: t for i, t in whole.types.items() if i not in gone})
        found = inferred(rest, target, {}, lambda *_: False, MIN_FACT_CONFIDENCE).types
        conflicts, new, rows, disjoint = (
            Conflicts(target, pointed_to(whole)),
            defaultdict(list),
            [],
            0,
        )
        for one in (one for one in found if one.subject in gone):
            kind, known = one.value.value, gone[one.subject]
            new[one.subject].append(kind)
            disjoint += any(conflicts.are_disjoint(kind, other) for other in known)
            rows.append((one.confidence, not all(conflicts.conflict(kind, o) for o in known)))
        pairs = [(iri, kind) for iri, some in gone.items() for kind in some]
        follow = sum(any(target.is_under(n, kind) for n in new[iri]) for iri, kind in pairs)
    show(new=len(rows), disjoint=disjoint, conflicting=sum(not right for _, right in rows))
    show(hidden=len(pairs), found=follow, new_with_none_hidden=len(found) - len(rows))
    by_bin(rows)


def generated(folder, size):
    """With as many members, memberships and facts to a category as the real data has."""
    chance, classes, ex = random.Random(0), {}, "http://example.org/"
    kinds = [
        ("{} players", "Player", "team"),
        ("People from {}", "Person", "home"),
        ("Alumni of {}", "Person", "school"),
        ("Culture of {}", Status.TOPIC, "about"),
    ]
    names = [invented(number + 200).title() for number in range(size // len(kinds))]
    with (folder / "source.nt").open("w") as source, (folder / "facts.nt").open("w") as known:
        for name in names:
            for pattern, target, link in kinds:
                classes[iri := f"{ex}{link}/{name.replace(' ', '_')}"] = (
                    pattern.format(name),
                    target,
                )
                print(f"<{iri}> {TYPE} <{PREFIXES['skos']}Concept> .", file=source)
        for number in range(size // 4):
            member = f"<{ex}member/m{number}>"
            for _ in range(5):
                name = names[int(len(names) * chance.random() ** 3)].replace(" ", "_")
                link = chance.choice(kinds)[2]
                print(f"{member} <{PREFIXES['dct']}subject> <{ex}{link}/{name}> .", file=source)
                if number % 3 == 0:
                    other = chance.choice(names).replace(" ", "_")
                    print(f"{member} <{ex}p{chance.randrange(40)}> <{ex}{other}> .", file=known)
                    value = name if chance.random() < 0.9 else other
                    print(f"{member} <{ex}{link}> <{ex}{value}> .", file=known)
    align_as_given(Store(folder / "store"), folder / "source.nt", classes, folder=folder)


def growth(largest):
    for size in largest // 10, largest:
        shutil.rmtree(folder := WORK / "generated-facts", ignore_errors=True)
        folder.mkdir()
        generated(folder, size)
        options = "--store", folder / "store", "--out", folder / "new.nt"
        show(categories=size, **timed_enrich(folder / "facts.nt", *options))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", choices=["split", "hidden", "types", "growth"])
    parser.add_argument("categories", nargs="?", type=int, default=200_000)
    parser.add_argument("--store", type=Path, default=WORK / "enrich-store")
    given = parser.parse_args()
    for job in split, hidden, types:
        if given.job in (None, job.__name__):
            if not Store(given.store).exists():
                options = "--target", TARGET, "--store", given.store, "--out", WORK / "enrich.ttl"
                timed_command("align", *CORPORA["wikipedia"], *options)
            job(given.store)
    if given.job in (None, "growth"):
        growth(given.categories)


if __name__ == "__main__":
    main()
