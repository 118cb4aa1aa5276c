"""Small stores whose mappings are given, so that no test here depends on a method of `align`."""

from pathlib import Path

from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.prediction import Decision, Prediction, Status
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.inputs.plan import plan_inputs
from slhcat_kg.store.results import add_results, described
from tests.helpers import DBO, hierarchy, iri, turtle

TARGET = """dbo:Person a owl:Class ; owl:disjointWith dbo:Building .
    dbo:Player rdfs:subClassOf dbo:Person . dbo:Writer rdfs:subClassOf dbo:Person .
    dbo:Building a owl:Class . dbo:Club a owl:Class . dbo:Work a owl:Class . dbo:Place a owl:Class .
    dbo:Country rdfs:subClassOf dbo:Place . dbo:Town rdfs:subClassOf dbo:Place ."""


def page(title):
    return f"<{iri('page ' + title)}>"


def align_as_given(store, source, classes, target=TARGET, folder=Path()):
    """`classes` has, by IRI, each category's name and its DBpedia class or its Status."""

    def decision(given):
        if isinstance(given, Status):
            return Decision.unmapped(given, "given")
        return Decision(DBO + given, 0.9, "given", "given")

    predictions = [Prediction(i, name, decision(c)) for i, (name, c) in sorted(classes.items())]
    inputs = plan_inputs([source]) + plan_inputs([turtle(folder / "target.ttl", target)])
    with store.transaction(inputs) as transaction:
        run = Run([inputs[0].graph], inputs[1].graph)
        transaction.replace(run.result_graphs)
        run, ontology = described(transaction, run, "{}", None), transaction.ontology(run.target)
        add_results(transaction, run, Alignment(predictions, ontology.labels, ()), ontology)
        transaction.publish(run)


class World:
    def __init__(self, store):
        self.store, self.classes, self.members = store, {}, {}
        self.edges, self.said, self.extra = [], [], ""
        self.target = TARGET

    def category(self, name, target, *members, under=None):
        self.classes[iri(name)] = name, target
        self.members.setdefault(name, []).extend(members)
        self.edges += [(name, under)] * bool(under)

    def fact(self, subject, link, *values):
        """A value is a title, a number or a literal in Turtle."""
        for value in values:
            if isinstance(value, str) and value[0] != '"':
                self.said.append(f'{page(value)} rdfs:label "{value}" .')
                value = page(value)
            self.said.append(f"{page(subject)} {link} {value} .")

    def teach(self, pattern, target, link, names, value=str):
        """A category for each name, with three members that have the name as their value."""
        for name in names:
            members = [f"{pattern.format(name)} no {n}" for n in "abc"]
            self.category(pattern.format(name), target, *members)
            for member in members:
                self.fact(member, link, value(name))

    def aligned(self):
        """Returns the file of facts."""
        source = hierarchy(Path("source.ttl"), [], self.edges, self.members, True, self.extra)
        align_as_given(self.store, source, self.classes, self.target)
        return turtle(Path("facts.ttl"), "\n".join(self.said))


def short(triples):
    """Of new triples or axioms."""

    def name(text):
        return local_name(text).removeprefix("page_").replace("_", " ")

    return {(name(one[0]), name(one[1]), name(one[2].value)) for one in triples}
