"""Seeded data in CaLiGraph's layout, at any size.

Usage: python benchmarks/generate.py FOLDER CLASSES INSTANCES [SEED]

A hundredth of the classes form one chain, a tenth hang under one hub, and a thousandth form a
cycle. Every instance has a label and two types. `speed.py variety` sets the names beside real ones.
"""

import random
import sys
from itertools import accumulate, pairwise
from pathlib import Path

from slhcat_kg.formats.tables.lexicon import read_lexicon
from slhcat_kg.language.wordnet_database import rows
from slhcat_kg.model.bundled import LEXICON
from slhcat_kg.model.vocabulary import CLASS, LABEL, SUBCLASS_OF, TYPE, term

SYLLABLES = [
    start + vowel + end
    for start in (*"bdfghjklmnprstvwz", "br", "ch", "sh")
    for vowel in ("a", "e", "i", "o", "u")
    for end in ("", "n", "r", "l", "sk")
]
CLUB_HEADS = ["player", "manager", "coach", "season"]  # their class depends on the sport
SPORTS = ["F.C.", "basketball", "baseball", "ice hockey", "cricket", "rugby union", "handball"]
UNKNOWN = 0.04  # the share of the heads that the lexicon lacks
PREPOSITIONS = ["in", "of", "from", "by", "about", "established in", "based in"]


def invented(number):
    """Another word for each number."""
    number, syllable = divmod(number, len(SYLLABLES))
    return SYLLABLES[syllable] + (invented(number - 1) if number else "")


class Names:
    def __init__(self, seed, classes, unknown=UNKNOWN, lexicon=LEXICON):
        """The known heads are in `lexicon` too, so that another release has the same work."""
        self.chance, self.unknown = random.Random(seed), unknown
        self.proper_names = classes * 4
        known, also_known = (
            {row.phrase for row in read_lexicon(path) if row.phrase.isalpha()}
            for path in (LEXICON, lexicon)
        )
        nouns, adjectives = (
            sorted(word for word in rows(f"index.{part}") if word.isalpha())
            for part in ("noun", "adj")
        )
        self.known_head = self._zipf(sorted(known & also_known), 1.0)
        self.other_head = self._zipf([noun for noun in nouns if noun not in known], 0.9)
        self.noun, self.adjective = self._zipf(nouns, 1.0), self._zipf(adjectives, 1.0)

    def _zipf(self, words, exponent):
        self.chance.shuffle(words)
        weights = list(accumulate(rank**-exponent for rank in range(1, len(words) + 1)))
        return lambda: self.chance.choices(words, cum_weights=weights)[0]

    def proper(self):
        """A few names are everywhere and most are rare."""
        return invented(500 + int(self.proper_names ** self.chance.random())).title()

    def head(self):
        draw = self.chance.random()
        if draw < 0.1:
            return self.chance.choice(CLUB_HEADS)
        return self.other_head() if draw < 0.1 + self.unknown else self.known_head()

    def name(self, head):
        chance = self.chance
        if head in CLUB_HEADS:
            sport = [chance.choice(SPORTS)] if chance.random() < 0.4 else []
            return " ".join([self.proper(), self.proper(), *sport, head])
        words = [
            chance.choice([self.proper, self.proper, self.adjective, self.noun, self._year])()
            for _ in range(chance.choice([0, 1, 1, 2, 2, 3]))
        ]
        words.append(head)
        if chance.random() < 0.5:
            words += [chance.choice(PREPOSITIONS), self.proper()]
        return words[0][0].upper() + " ".join(words)[1:]

    def title(self, number):
        """No two are the same."""
        first = self.proper() if number % 3 else self.noun().title()
        return f"{first} {invented(number + 500).title()}"

    def _year(self):
        return str(self.chance.randrange(1500, 2027))


def iri(name, kind="ontology"):
    return f"<http://caligraph.org/{kind}/{name.replace(' ', '_')}>"


def chain(size):
    """The shapes have heads that no table knows, so only their place says what they are."""
    return list(pairwise([f"Deep {invented(n)} zorblat" for n in range(size)] + ["Lake"]))


def hub(size):
    return [(f"Wide {invented(n)} quenk", "Village") for n in range(size)]


def cycle(size):
    ring = [f"Round {invented(n)} plimf" for n in range(size)]
    return [*pairwise(ring + ring[:1]), *((name, "Album") for name in ring[:1])]


def write_ontology(path, names, edges):
    with path.open("w") as file:
        for name in dict.fromkeys([*names, *(name for edge in edges for name in edge)]):
            file.write(f'{iri(name)} {TYPE} {CLASS} .\n{iri(name)} {LABEL} "{name}" .\n')
        file.writelines(f"{iri(a)} {SUBCLASS_OF} {iri(b)} .\n" for a, b in edges)
    return path


def hierarchy(names, classes):
    """Each class with its head, and the edges. Early classes draw many children."""
    chance = names.chance
    edges = [*chain(classes // 100), *cycle(classes // 1000)]
    heads = {name: name.split()[-1].lower() for edge in edges for name in edge}
    heads["Entity"] = "entity"
    by_head, ordered = {}, list(heads)
    while len(heads) < classes:
        head = names.head()
        if (name := names.name(head)) not in heads:
            alike = by_head.setdefault(head, [])
            for _ in range(chance.choice([1, 1, 2])):
                pool = alike if chance.random() < 0.85 else ordered
                if pool:
                    edges.append((name, pool[int(len(pool) * chance.random() ** 3)]))
            if chance.random() < 0.1:
                edges.append((name, "Entity"))
            heads[name] = head
            alike.append(name)
            ordered.append(name)
    return heads, edges


def generate(folder, classes, instances, seed=0, **kinds_of_head):
    """Writes the files, and returns their paths."""
    names = Names(seed, classes, **kinds_of_head)
    chance = names.chance
    heads, edges = hierarchy(names, classes)
    folder.mkdir(parents=True, exist_ok=True)
    parts = "ontology", "ontology_provenance", "instances_labels", "instances_types"
    ontology, provenance, labels, types = paths = [folder / f"caligraph-{p}.nt" for p in parts]
    write_ontology(ontology, heads, edges)
    derived = term("dct:source")
    provenance.write_text(
        "".join(f"{iri(name)} {derived} {iri(name + 's', 'category')} .\n" for name in heads)
    )

    groups = {}
    for name, head in heads.items():
        groups.setdefault(head, []).append(iri(name))
    homes = [(iri(name), groups[head]) for name, head in heads.items()]
    chance.shuffle(homes)
    label, is_a = str(LABEL), str(TYPE)
    with labels.open("w") as label_file, types.open("w") as type_file:
        for number in range(instances):
            title = names.title(number)
            member = iri(title, "resource")
            first, alike = homes[int(len(homes) * chance.random() ** 3)]
            second = chance.choice(alike) if chance.random() < 0.7 else first
            while second == first:
                second = chance.choice(homes)[0]
            label_file.write(f'{member} {label} "{title}" .\n')
            type_file.write(f"{member} {is_a} {first} .\n{member} {is_a} {second} .\n")
    return paths


if __name__ == "__main__":
    generate(Path(sys.argv[1]), *map(int, sys.argv[2:]))
