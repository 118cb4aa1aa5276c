"""The tasks that the ranker's weights are fitted on, made from the data in ../shared.

Seven have answers from people. The others have distant labels: a target's own edges, an alignment,
or the lexicon, which is then hidden from the ranker. No name of the Wikipedia benchmark is in any.
"""

import bz2
import csv
import random
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from slhcat_kg.align.case import Context, Tools
from slhcat_kg.align.names import decide_by_tables, set_aside
from slhcat_kg.formats.tables.gold import read_gold
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.model.bundled import LEXICON
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Status
from slhcat_kg.model.settings import Settings
from slhcat_kg.store.inputs.loading import load_ontology, load_target, read_mappings

DATA = Path(__file__).resolve().parents[2] / "shared/data"
PLACEMENT = DATA / "placement"
DBPEDIA = DATA / "dbpedia/dbo_2026-08-20.ttl"
SCHEMA_ORG = DATA / "evolution/dbpedia-schemaorg/2024-06"
BASE = "urn:task:"
MOST_NAMES = 5000


@dataclass
class Task:
    name: str
    origin: str  # the placement task whose files it uses, if any
    source: Ontology
    target: Ontology
    answers: dict[str, set[str | None]]
    settings: Settings = field(default_factory=Settings)
    is_distant: bool = True
    in_a_step: int = 2  # of its examples, in each step of the fitting


class Tasks:
    """`folder` takes the files that are made on the way."""

    def __init__(self, folder, work):
        self._folder, self._work = folder, work
        self.real = {path.name: self._real(path) for path in sorted(PLACEMENT.glob("*/"))}

    def labelled(self):
        """For the round that learns from labels."""
        for task, count in product(self.real.values(), (60, 300)):
            yield replace(self._with_labels(task, count), in_a_step=8)

    def __iter__(self):
        real = self.real
        yield from real.values()
        for name in "cip-ncses", "esco-isco", "mesh-leaves", "umbel-schemaorg":
            yield self._with_labels(real[name], 200)
        for name in "shopify-google", "mesh-leaves", "wikipedia-templates-dbpedia":
            yield self._held_out_leaves(real[name])
            yield self._with_labels(self._thinned(real[name]), 30)
        yield (anatomy := self._anatomy())
        yield (tumours := self._tumours())
        envo = load_target(DATA / "published/envo.obo.gz")
        for task in anatomy, tumours, (ecology := Task("ENVO", "", envo, envo, {})):
            yield self._held_out_leaves(task)
        for task in real["shopify-google"], real["wikipedia-templates-dbpedia"], anatomy, ecology:
            yield from self._small_targets(task)
        yield self._german(real["shopify-google"])
        yield self._all_under(real["shopify-google"], "Product")
        yield self._all_under(real["esco-isco"], "Person")
        yield from self._wikipedia()

    def _real(self, folder):
        source = load_ontology(folder / "source.csv")
        if len(source.labels) > MOST_NAMES and not source.parents:
            source = source.without(set(list(source.labels)[MOST_NAMES:]))
            source = self._source(folder.name, source, source.labels, "")
        rows = read_gold(folder / "gold.tsv")
        answers = {row.iris["iri"]: {row.answer, *row.alternatives} for row in rows}
        target = load_target(folder / "target.ttl.gz")
        return Task(
            folder.name, folder.name, source, target, answers, is_distant=False, in_a_step=12
        )

    def _with_labels(self, task, count):
        known = sorted(task.answers.keys() & task.source.labels.keys())
        rows = [(iri, min(task.answers[iri], key=str) or "none") for iri in _sample(known, count)]
        labels = self._table(f"{task.name}-labels", ("iri", "class"), rows)
        name, settings = f"{task.name}, with labels", Settings(labels=labels)
        return replace(task, name=name, settings=settings, is_distant=True, in_a_step=2)

    def _held_out_leaves(self, task):
        """Each leaf is a name whose parent is known."""
        inner = {parent for parents in task.target.parents.values() for parent in parents}
        leaves = sorted(task.target.parents.keys() - inner)
        gone = set(_sample(leaves, min(1000, len(leaves) // 4)))
        return self._against_the_rest(f"{task.name}, leaves", task, gone, gone)

    def _thinned(self, task):
        """Branches of the target, under a copy that lacks most classes and one branch in six."""
        whole, chance, children = task.target, random.Random(0), defaultdict(list)
        for child, parents in sorted(whole.parents.items()):
            for parent in parents:
                children[parent].append(child)
        roots = sorted(children.keys() - whole.parents.keys())
        cut = set(roots[3::6])
        gone = {iri for iri in whole.labels if cut & {iri, *whole.ancestors[iri]}}
        gone |= {
            c for c in sorted(whole.parents) if chance.random() < (0.6 if c in children else 0.85)
        }
        chosen = set()
        for start in _sample(sorted(children), len(children)):
            branch = [start]
            for iri in branch:
                if len(branch) < 40 and len(chosen) < 1500:
                    branch += _sample(children.get(iri, []), 6)
            chosen.update(branch[: 40 * (len(chosen) < 1500)])
        return self._against_the_rest(f"{task.name}, branches", task, chosen, gone)

    def _small_targets(self, task):
        """One branch as the whole target, with some of its leaves and some names from afar."""
        whole, below = task.target, defaultdict(list)
        for iri in whole.labels:
            for ancestor in whole.ancestors[iri]:
                below[ancestor].append(iri)
        for root in _sample([iri for iri in sorted(below) if 12 <= len(below[iri]) <= 60], 3):
            leaves = [iri for iri in below[root] if iri not in below]
            held = set(_sample(leaves, len(leaves) * 2 // 3))
            gone = whole.labels.keys() - {root, *below[root]} | held
            afar = [iri for iri in sorted(gone) if whole.common_ancestor([iri, root]) is None]
            chosen = held.union(_sample(afar or sorted(gone - held), len(held)))
            name = f"{task.name}, {name_key(whole.labels[root].text)}"
            yield replace(self._against_the_rest(name, task, chosen, gone), in_a_step=1)

    def _german(self, task):
        """Only for the confidence across languages."""
        whole = load_ontology(PLACEMENT / task.name / "source-de.csv")
        source = self._source("German", whole, _sample(list(whole.labels), 1500), "")
        german = replace(task, name="German", source=source, settings=Settings(language="de"))
        return replace(german, is_distant=True, in_a_step=0)

    def _against_the_rest(self, name, task, chosen, gone):
        whole, target = (
            task.target,
            task.target.without(gone | task.target.whole.classes - task.target.classes),
        )
        answers = {}
        for iri in chosen:
            above = {iri, *whole.ancestors[iri]} - gone
            answers[BASE + iri] = above - {a for b in above for a in whole.ancestors[b]} or {None}
        return Task(name, task.origin, self._source(name, whole, chosen, BASE), target, answers)

    def _anatomy(self):
        files = "mouse.owl.gz", "human.owl.gz", "reference.rdf"
        return self._aligned("anatomy", *(DATA / "oaei/anatomy" / name for name in files))

    def _tumours(self):
        files = "source.obo.gz", "target.obo.gz", "alignment.sssom.tsv"
        return self._aligned(
            "tumours", *(DATA / "evolution/oncotree-doid/2020-10" / name for name in files)
        )

    def _aligned(self, name, source_file, target_file, alignment):
        """A class has its equivalent, or else lies under that of its parent."""
        source, target, equal = (
            load_ontology(source_file),
            load_target(target_file),
            defaultdict(set),
        )
        for mapping in read_mappings(alignment).asserted:
            equal[mapping.subject].add(mapping.object)
        inherited = {
            iri: {c for p in above for c in equal.get(p, ())}
            for iri, above in source.parents.items()
        }
        answers = {iri: some for iri, some in (inherited | equal).items() if some}
        return Task(name, "", source, target, answers)

    def _all_under(self, task, kind):
        """One field's names under a general ontology, which has next to no class for them."""
        target = load_target(SCHEMA_ORG / "target.ttl.gz")
        chosen, root = _sample(list(task.source.labels), 800), target.find(kind)
        branch = {iri for iri in target.labels if target.is_under(iri, root)}
        names = {name_key(target.labels[iri].text): iri for iri in branch}
        answers = {
            BASE + iri: {names.get(name_key(task.source.labels[iri].text), root)} for iri in chosen
        }
        name = f"{task.name}, under {kind}"
        return Task(
            name, task.origin, self._source(name, task.source, chosen, BASE), target, answers
        )

    def _wikipedia(self):
        source, target = load_ontology(self._categories()), load_target(DBPEDIA)
        context = Context(source, Tools.load(target, Settings(), self._work), Settings())
        set_aside(context)
        decide_by_tables(context)
        sure = [
            case
            for case in _sample(list(context.cases.values()), len(context.cases))
            if case.decision
            and (case.decision.confidence >= 0.8 or case.decision.status is Status.NO_CLASS)
        ]

        def answers(most_of_a_head):
            seen, found = Counter(), {}
            for case in sure:
                seen[case.title.head] += 1
                if seen[case.title.head] <= most_of_a_head:
                    found[case.iri] = {case.target}
            return found

        settings = Settings(without=frozenset(["lexicon"]))
        yield Task(
            "Wikipedia, without the lexicon",
            "",
            source,
            target,
            answers(80),
            settings,
            in_a_step=10,
        )

        def is_hidden(row):
            head = name_key(row.partition("\t")[0].rpartition(" ")[2])
            return ":" not in row.partition("\t")[0] and zlib.crc32(head.encode()) % 2

        header, *rows = (
            r for r in LEXICON.read_text("utf-8").splitlines() if not r.startswith("#")
        )
        half = self._folder / "half-a-lexicon.tsv"
        half.write_text("\n".join([header, *(row for row in rows if not is_hidden(row))]), "utf-8")
        yield Task(
            "Wikipedia, unknown heads",
            "",
            source,
            target,
            answers(3),
            Settings(lexicon=half),
            in_a_step=4,
        )

        schema_org, linked = load_target(SCHEMA_ORG / "target.ttl.gz"), {}
        for mapping in read_mappings(SCHEMA_ORG / "alignment.sssom.tsv").asserted:
            if mapping.subject in target and mapping.object in schema_org:
                linked[mapping.subject] = mapping.object
        by_name = {name_key(label.text): iri for iri, label in schema_org.labels.items()}
        under = {}
        for iri, (answer,) in list(answers(15).items())[:2500]:
            if known := answer and target.deepest(
                linked.keys() & {answer, *target.ancestors[answer]}
            ):
                named = (by_name.get(name_key(phrase)) for phrase in context.cases[iri].phrases)
                deeper = [c for c in named if c and schema_org.is_under(c, linked[known])]
                under[BASE + str(len(under))] = iri, {next(iter(deeper), linked[known])}
        table = [(key, context.cases[iri].name) for key, (iri, _) in under.items()]
        names = load_ontology(self._table("categories", ("id", "name"), table))
        yield Task(
            "Wikipedia, under schema.org",
            "",
            names,
            schema_org,
            {k: a for k, (_, a) in under.items()},
        )

    def _categories(self):
        """Some categories, with their parents, their members and the members' other categories."""

        def statements(name):
            lines = (
                bz2.decompress((DATA / f"wikipedia/{name}.bz2").read_bytes()).decode().splitlines()
            )
            return [line.removesuffix(" .").split(" ", 2) for line in lines if line.startswith("<")]

        gold = (row for path in (DATA / "benchmark").iterdir() for row in read_gold(path))
        measured = {f"<{iri}>" for row in gold for iri in row.iris.values()}
        skos, memberships, types = (
            [s for s in statements(name) if s[0] not in measured and s[2] not in measured]
            for name in (
                "categories_lang=en_skos.ttl",
                "categories_lang=en_articles.ttl",
                "instance-types_lang=en_specific.ttl",
            )
        )
        edges = [s for s in skos if s[1].endswith("#broader>")]
        chosen = set(
            _sample(sorted({s[0] for s in skos}), 5000)
            + _sample(sorted({s[0] for s in edges}), 1000)
        )
        chosen |= {s[2] for s in edges if s[0] in chosen}
        counts = Counter()
        pages = {
            s[0]
            for s in memberships
            if s[2] in chosen and (counts.update([s[2]]) or counts[s[2]] <= 3)
        }
        memberships = [s for s in memberships if s[0] in pages]
        chosen |= set(_sample(sorted({s[2] for s in memberships}), 4000))
        kept = [
            s for s in skos if s[0] in chosen and (not s[1].endswith("#broader>") or s[2] in chosen)
        ]
        kept += [s for s in memberships if s[2] in chosen] + [s for s in types if s[0] in pages]
        path = self._folder / "categories.nt"
        path.write_text("".join(f"{' '.join(s)} .\n" for s in kept), "utf-8")
        return path

    def _source(self, name, ontology, chosen, base):
        """Some classes as a source of their own, with the edges among them."""
        chosen = set(chosen)
        rows = [
            (
                base + iri,
                ontology.labels[iri].text,
                "|".join(base + p for p in ontology.parents.get(iri, ()) if p in chosen),
            )
            for iri in sorted(chosen)
        ]
        return load_ontology(self._table(name, ("id", "name", "parent"), rows))

    def _table(self, name, header, rows):
        path = self._folder / f"{name}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return path


def _sample(items, count):
    return random.Random(0).sample(items, min(count, len(items)))
