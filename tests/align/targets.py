"""Small targets that no lexicon was written for."""

from pathlib import Path

from slhcat_kg.model.iris import local_name
from tests.evolve.worlds import obo
from tests.helpers import hierarchy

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


def tree(path, children):
    edges = [(child, parent) for parent, some in children.items() for child in some]
    return hierarchy(Path(path), children, edges)


def shop():
    return tree("shop.ttl", SHOP)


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
