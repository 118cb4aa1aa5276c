"""A small source and target, and judges that need no server."""

from pathlib import Path

from slhcat_kg.align import Judge
from tests.helpers import hierarchy

KINDS = {
    "Animal": ["Dog", "Cat", "Horse", "Bat"],
    "Vehicle": ["Car", "Bicycle", "Boat", "Train"],
    "Equipment": ["Racket", "Ball", "Helmet", "Club"],
}
RIGHT = {
    **{f"{kind}s": kind for kinds in KINDS.values() for kind in kinds if kind != "Bat"},
    **{"Poodles": "Dog", "Beagles": "Dog", "Tabbies": "Cat", "Ponies": "Horse", "Sedans": "Car"},
    **{"Mustangs": "Car", "Jaguars": "Car", "Tandems": "Bicycle", "Catamarans": "Boat"},
    **{"Bullets": "Train", "Irons": "Club", "Woods": "Club", "Flying foxes": "Bat", "Taxes": None},
}


def shop():
    """A source whose names have the classes in `RIGHT`, and its target."""
    edges = [(kind, branch) for branch, kinds in KINDS.items() for kind in kinds]
    disjoint = ":Animal owl:disjointWith :Vehicle ."
    target = hierarchy(Path("target.ttl"), [], edges, extra=disjoint)
    source = Path("source.ttl")
    under = [("Poodles", "Dogs"), ("Woods", "Clubs")]
    hierarchy(source, RIGHT, under, extra=":Poodles rdfs:comment 'Curly dogs' .")
    return source, target


def knowing(question):
    right = RIGHT[question.subject.name]
    return next((term.iri for term in question.options if term.name == right), None)


def recording(choose=knowing, budget=200, model="oracle"):
    """A judge, and the questions that it has been asked."""
    asked = []
    return Judge(model, lambda question: asked.append(question) or choose(question), budget), asked


def by_label(alignment):
    return {one.label: one for one in alignment.predictions}
