"""Where the data that ships with the package lies."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel has the data inside the package, a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent

ONTOLOGIES = _ROOT / "ontologies"
QUERIES = _ROOT / "queries"

EXAMPLE = ONTOLOGIES / "example.ttl"
DBPEDIA = ONTOLOGIES / "dbpedia.ttl"
LEXICON = ONTOLOGIES / "lexicon.tsv"
