"""Small targets that no lexicon was written for."""

from pathlib import Path

from slhcat_kg.model.iris import local_name
from tests.evolve.worlds import obo
from tests.helpers import EX, hierarchy, iri

_OWN = "http://target.example/"
SHOP = {
    "Animal supplies": ["Dog food", "Cat litter", "Bird cages", "Aquarium filters"],
    "Sporting goods": ["Baseball bats", "Tennis rackets", "Golf clubs", "Footballs"],
    "Electronics": ["Computer mice", "Keyboards", "Printers", "Headphones"],
    "Musical instruments": ["Pianos", "Guitars", "Drums", "Violins"],
    "Food": ["Bread", "Cheese", "Fruit", "Coffee"],
}
DISEASES = {
    "D:1": "disease",
    "D:2": "cancer; is_a: D:1",
    "D:3": "gallbladder cancer; is_a: D:2",
    "D:4": "gallbladder adenocarcinoma; is_a: D:3",
    "D:5": "pineal gland cancer; is_a: D:2",
    "D:6": "pineal parenchymal tumor of intermediate differentiation; is_a: D:5",
    "D:7": "breast carcinoma; is_a: D:2",
    "D:8": "breast secretory carcinoma; is_a: D:7; "
    'synonym: "juvenile carcinoma of the breast" EXACT []',
    "D:9": "melanoma; is_a: D:2",
    "D:10": "mucosal melanoma; is_a: D:9",
    "D:11": "esophagus melanoma; is_a: D:10",
    "D:12": 'myelodysplastic syndrome; is_a: D:2; synonym: "MDS" EXACT []',
    "D:13": "myelodysplastic syndrome with excess blasts; is_a: D:12",
    "D:14": "syndrome; is_a: D:1",
    "D:15": 'Miller-Dieker lissencephaly syndrome; is_a: D:14; synonym: "MDS" EXACT []',
    "D:16": 'hypertension; is_a: D:1; synonym: "high blood pressure" EXACT []',
}


def of_target(name):
    return iri(name).replace(EX, _OWN)


def target_with(names, edges):
    """In a namespace of its own, so that a source may have the same names."""
    path = hierarchy(Path("target.ttl"), names, edges)
    path.write_text(path.read_text("utf-8").replace(EX, _OWN), "utf-8")
    return path


def tree(children):
    return target_with(children, [(c, parent) for parent, some in children.items() for c in some])


def shop():
    return tree(SHOP)


def with_codes():
    """Its IRIs say nothing, and two of its classes have one label."""
    path = target_with(["C5"], [("C3", "C1"), ("C4", "C2")])
    text = path.read_text("utf-8")
    for number, label in enumerate(["Tools", "Toys", "Other", "Other", "Admin"], 1):
        text = text.replace(f'"C{number}"', f'"{label}"')
    path.write_text(text, "utf-8")
    return path


def diseases():
    return obo("diseases.obo", DISEASES)


def by_label(alignment):
    """Each name's class by its label, or None."""
    return {
        one.label: one.decision.target and alignment.target_labels[one.decision.target].text
        for one in alignment.predictions
    }


def relations(alignment):
    return {
        alignment.labels[m.subject].text: (local_name(m.relation), local_name(m.object))
        for m in alignment.mappings
    }
