"""Where the data that ships with the package lies."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel has the data inside the package, a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent

ONTOLOGIES = _ROOT / "ontologies"
QUERIES = _ROOT / "queries"

EXAMPLE = ONTOLOGIES / "example.ttl"
DBPEDIA = ONTOLOGIES / "dbpedia.ttl"
EXAMPLE_ALIGNMENT = ONTOLOGIES / "example-shop.sssom.tsv"
EXAMPLE_SOURCE = ONTOLOGIES / "example-shop.ttl"
EXAMPLE_TARGETS = (ONTOLOGIES / "example-foods-1.ttl", ONTOLOGIES / "example-foods-2.ttl")
LEXICON = ONTOLOGIES / "lexicon.tsv"
