"""Small ontologies in OBO, their alignments, and seeded series of both."""

import csv
import random
from pathlib import Path

from slhcat_kg.evolve import Embedding, Forecasting

OBO = "http://purl.obolibrary.org/obo/"
QUICK = Forecasting(embedding=Embedding(dimensions=16, walks=4))
SSSOM_HEADER = f"# curie_map:\n#   S: {OBO}S_\n#   T: {OBO}T_\n"


def obo(path, terms):
    """`terms` gives each identifier its name, then any further lines after semicolons."""
    frames = (
        "\n".join(["[Term]", f"id: {term}", *f"name: {text}".split("; ")])
        for term, text in terms.items()
    )
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("format-version: 1.2\n\n" + "\n\n".join(frames) + "\n", "utf-8")
    return path


def sssom(path, rows):
    """A row is a subject and an object, then perhaps a predicate and a modifier."""
    lines = ["subject_id\tobject_id\tpredicate_id\tpredicate_modifier"]
    lines += ["\t".join([*row, *("skos:exactMatch", "")[len(row) - 2 :]]) for row in rows]
    Path(path).write_text(SSSOM_HEADER + "\n".join(lines) + "\n", "utf-8")
    return Path(path)


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader((line for line in file if line[0] != "#"), delimiter="\t"))


def series(folder, seed=0, releases=3, size=60, retired=3):
    """In each release a few mapped classes of the source retire, and lose their mappings."""
    chance = random.Random(seed)
    names = ["".join(chance.choices("bcdfgklmnprstv", k=9)) for _ in range(size)]
    source, target = (
        {
            f"{prefix}:{n}": names[n] + f"; is_a: {prefix}:{(n - 1) // 2}" * (n > 0)
            for n in range(size)
        }
        for prefix in "ST"
    )
    mapped = list(range(size // 2, size))
    for release in range(1, releases + 1):
        obo(Path(folder, f"v{release}", "source.obo"), source)
        obo(Path(folder, f"v{release}", "target.obo"), target)
        rows = [(f"S:{n}", f"T:{n}") for n in mapped]
        sssom(Path(folder, f"v{release}", "alignment.sssom.tsv"), rows)
        for n in chance.sample(mapped, retired):
            mapped.remove(n)
            source[f"S:{n}"] = f"{names[n]}; is_obsolete: true"
        for n in chance.sample(range(size), size // 3):
            target[f"T:{n}"] += f'; synonym: "{names[n]} {release}" RELATED []'
    return Path(folder)


def step_of(folder, old, new):
    """The arguments of `impact` for a step of a series."""
    files = {
        f"{side}_{age}": next(Path(folder, name).glob(f"{side}.*"))
        for side in ("source", "target")
        for age, name in (("old", old), ("new", new))
    }
    return {"alignment": Path(folder, old, "alignment.sssom.tsv"), **files}


def command_for(alignment, **files):
    options = (f"--{name.replace('_', '-')}={path}" for name, path in files.items())
    return ["impact", alignment, *options]
