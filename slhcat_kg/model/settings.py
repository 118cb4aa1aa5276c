"""The options of each job."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from slhcat_kg import __version__
from slhcat_kg.model.errors import InputError

DEFAULT_STORE = Path("slhcat-store")
DEFAULT_DECISIONS = Path("decisions.sssom.tsv")
DEFAULT_REJECTED = Path("rejected-patterns.tsv")
MIN_FACT_CONFIDENCE = 0.59  # chosen on a split of DBpedia's and YAGO's facts
DEFAULT_PORT = 8750
USER_AGENT = f"slhcat-kg/{__version__} (aligns class hierarchies to ontologies)"
DEFAULT_TIMEOUT = 60.0  # seconds, for one request to an endpoint, ours or another
JUDGE_BUDGET, JUDGE_TIMEOUT = 200, 120.0  # questions, and seconds for each
DEFAULT_DEPTH = 2
DEFAULT_TOP = 5  # candidates that `suggest` shows
MAX_RADIUS = 20
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Method(StrEnum):
    AUTO = "auto"
    RULES = "rules"
    BERT = "bert"
    PROMPT = "prompt"


TRAINED_METHODS = Method.BERT, Method.PROMPT
CLASSIFIER_DESCRIPTION, CLASSIFIER_WEIGHTS = "classifier.json", "classifier.safetensors"  # as saved


@dataclass(frozen=True)
class Training:
    """For `bert` and `prompt`. None stands for the value that suits the model's size."""

    model: str = "google-bert/bert-base-uncased"  # a hub name, a folder, or a saved classifier
    hint: bool = False  # give the prompt the class predicted one level up
    sample: int = 3000
    learning_rate: float | None = None
    batch_size: int = 16
    max_length: int = 256
    patience: int = 7  # validations without a lower loss
    max_steps: int | None = None


@dataclass(frozen=True)
class Settings:
    method: Method = Method.AUTO
    without: frozenset[str] = frozenset()  # names of the evidence sources to switch off
    lexicon: Path | None = None  # in place of the bundled one
    labels: Path | None = None  # the user's own right answers, to learn from
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    near_exact: float = 0.95  # the paper's "close to 1": a similarity that decides alone
    similar: float = 0.75  # the least similarity that counts as evidence
    min_confidence: float = 0.0
    seed: int = 0
    training: Training = Training()
    wikipedia: bool = False  # the source holds Wikipedia's categories, whatever its IRIs
    under: frozenset[str] = frozenset()  # classes of the target; answers lie in their branches
    language: str | None = None  # the tag of the source's labels

    def __post_init__(self) -> None:
        """Strings and lists are welcome where paths and a set are meant."""
        for name in ("without", "under"):
            names = getattr(self, name)
            object.__setattr__(self, name, frozenset([names] if isinstance(names, str) else names))
        for name in ("lexicon", "labels"):
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(path))

    @property
    def foreign_language(self) -> str | None:
        """The source's language in lower case, without a region, unless it is English."""
        language = (self.language or "en").lower().replace("_", "-").partition("-")[0]
        return None if language == "en" else language

    @property
    def encoder_in_use(self) -> str:
        is_default = self.encoder == Settings.encoder
        return MULTILINGUAL_ENCODER if self.foreign_language and is_default else self.encoder

    def as_in_paper(self, configuration: "Configuration") -> "Settings":
        method, without, hint = _CONFIGURATIONS[configuration]
        return replace(
            self,
            method=method,
            without=self.without | {"hypernyms", *without},
            training=replace(self.training, hint=hint),
        )


@dataclass(frozen=True)
class Matching:
    """The options of `match`."""

    threshold: float = 0.5  # the least probability for a mapping
    one_to_one: bool = False
    namespaces: Sequence[str] = ()  # only the entities in these are matched
    with_imports: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError("the least confidence must be from 0 to 1")


class Link(StrEnum):
    """The kinds of edge that make two entities neighbours."""

    SUBCLASS = "subclass"
    EQUIVALENCE = "equivalence"
    RESTRICTION = "restriction"
    MAPPING = "mapping"


class Walker(StrEnum):
    NUMPY = "numpy"
    PYRDF2VEC = "pyrdf2vec"


@dataclass(frozen=True)
class Embedding:
    """RDF2Vec, always as skip-gram."""

    dimensions: int = 500
    walk_length: int = 8  # in edges
    walks: int = 10  # from each entity
    epochs: int = 1
    walker: Walker = Walker.NUMPY


@dataclass(frozen=True)
class Forecasting:
    """The options that `impact` and `backtest` share."""

    radius: int = 2
    links: frozenset[str] = frozenset(Link)
    embedding: Embedding = Embedding()
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.radius <= MAX_RADIUS:
            raise InputError(f"the radius must be from 0 to {MAX_RADIUS}")
        if unknown := set(self.links) - set(Link):
            hint = "the kinds are " + ", ".join(Link)
            raise InputError(f"there is no kind of edge called {min(unknown)!r}", hint=hint)


PAPER_PREFIX = "rdf2vec-"
_CLASSIFIERS = "lr nb knn cart forest svm-rbf svm-linear mlp-250 mlp-250-250 mlp-500 mlp-500-500"
FORECASTING_METHODS = (
    "constant",
    "rule",
    "auto",
    *(PAPER_PREFIX + c for c in _CLASSIFIERS.split()),
)


def forecasting_method(name: str) -> str:
    """
    >>> forecasting_method("rdf2vec-lr"), forecasting_method("MLP-250")
    ('rdf2vec-lr', 'rdf2vec-mlp-250')
    """
    for candidate in (name.lower(), PAPER_PREFIX + name.lower()):
        if candidate in FORECASTING_METHODS:
            return candidate
    hint = "the methods are " + ", ".join(FORECASTING_METHODS)
    raise InputError(f"there is no method called {name!r}", hint=hint)


class Configuration(StrEnum):
    """The rows of table 5 in the SLHCat paper."""

    A = "a"
    B = "b"
    C = "c"
    D = "d"
    E = "e"
    F = "f"
    G = "g"


_CONFIGURATIONS: dict[Configuration, tuple[Method, list[str], bool]] = {
    Configuration.A: (Method.RULES, [], False),
    Configuration.B: (Method.BERT, ["ner", "inheritance", "siblings", "wordnet"], False),
    Configuration.C: (Method.BERT, ["inheritance", "siblings", "wordnet"], False),
    Configuration.D: (Method.BERT, ["wordnet"], False),
    Configuration.E: (Method.BERT, [], False),
    Configuration.F: (Method.PROMPT, [], False),
    Configuration.G: (Method.PROMPT, [], True),
}
