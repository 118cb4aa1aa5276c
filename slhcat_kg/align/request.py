"""The inputs and options of one alignment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from slhcat_kg.model import bundled
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Settings
from slhcat_kg.store.catalog import Invocation
from slhcat_kg.store.inputs.plan import Input


@dataclass(frozen=True)
class Request:
    files: Sequence[Path] = ()
    graphs: Sequence[str] = ()  # sources that are in the store
    target: Path | str = bundled.DBPEDIA  # a file, or a graph in the store
    decisions: Path | None = None
    settings: Settings = field(default_factory=Settings)
    base: str = Reading.base
    skip_bad_lines: bool = False
    skos: bool = False

    @property
    def reading(self) -> Reading:
        return Reading(self.skip_bad_lines, base=self.base)

    def option_files(self) -> dict[str, Path | None]:
        settings = self.settings
        return {"decisions": self.decisions, "lexicon": settings.lexicon, "labels": settings.labels}

    def paths(self) -> list[Path]:
        others = self.target, *self.option_files().values()
        return [*self.files, *(path for path in others if isinstance(path, Path))]

    def invocation(self, store: Path, inputs: Sequence[Input]) -> Invocation:
        settings = self.settings
        models = {"encoder": settings.encoder, "model": settings.training.model}
        paths = {given.graph: given.files[0][0] for given in inputs}
        paths |= {option: Path(name) for option, name in models.items() if Path(name).is_dir()}
        return Invocation.of(store, paths | self.option_files(), self.reading, self.skos)
