"""Where the data that ships with the package lies."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel has the data inside the package, a checkout beside it.
_ROOT = PACKAGE if (PACKAGE / "queries").is_dir() else PACKAGE.parent

ONTOLOGIES = _ROOT / "ontologies"
QUERIES = _ROOT / "queries"

EXAMPLE = ONTOLOGIES / "example.ttl"
DBPEDIA = ONTOLOGIES / "dbpedia.ttl"
EXAMPLE_ALIGNMENT = ONTOLOGIES / "example-shop.sssom.tsv"
EXAMPLE_SOURCE = ONTOLOGIES / "example-shop.ttl"
EXAMPLE_TARGETS = (ONTOLOGIES / "example-foods-1.ttl", ONTOLOGIES / "example-foods-2.ttl")
LEXICON = ONTOLOGIES / "lexicon.tsv"
