"""What `align` does without a source: the latest run again, or else the example."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from slhcat_kg.align.request import Request
from slhcat_kg.formats.display import printable
from slhcat_kg.formats.files import checksum
from slhcat_kg.formats.mappings.files import check_mapping_outputs
from slhcat_kg.formats.own_files import head_of, is_result
from slhcat_kg.model import bundled
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log
from slhcat_kg.model.reading import Reading, with_checksum
from slhcat_kg.model.settings import Method, Settings, Training
from slhcat_kg.ranking.judge import Judge
from slhcat_kg.store import Store
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.inputs.loading import read_mappings
from slhcat_kg.store.inputs.origins import Origins

_EXAMPLE_NAMESPACE = "http://example.org/category/"
_NO_OPTIONS = "files", "graphs", "target", "settings", "training", "judge"
_NAME_A_SOURCE = "or name a SOURCE to start afresh"


def request_without_source(
    store: Store, given: Mapping[str, Any], outputs: Sequence[Path]
) -> Request:
    """`given` are the fields that the caller sets."""
    if (run := store.catalog().latest_run) is None:
        request = Request([bundled.EXAMPLE], **given)
    elif run.is_matching:
        hint = f"run `match` again, {_NAME_A_SOURCE}"
        raise InputError("the store's latest run is a `match`, not an `align`", hint=hint)
    else:
        request = repeated(store, run, given, outputs)
    check_mapping_outputs(outputs, request.paths())
    if request.files == [bundled.EXAMPLE] and not request.graphs:
        _require_only_examples(outputs)
    if run:
        announce(request, "alignment")
    else:
        log.info("Aligning the bundled example, since the store holds no alignment to run again")
    return request


def repeated(store: Store, run: Run, given: Mapping[str, Any], outputs: Sequence[Path]) -> Request:
    """To go on without a file that the run used would lose what that gave."""
    earlier = latest_request(store, run)
    request = replace(earlier, **given)
    for option, path in request.option_files().items():
        if path and path == earlier.option_files()[option] and not path.exists():
            hint = f"say where it is with --{option}, {_NAME_A_SOURCE}"
            raise InputError("the latest run used this file, which is gone", hint=hint, path=path)
    if not request.settings.training.model:
        problem = "the latest run applied a saved classifier, and the store does not say which"
        raise InputError(problem, hint=f"name its folder with --model, {_NAME_A_SOURCE}")
    Origins(store, store.catalog()).protect_latest_run(outputs)
    return request


def latest_request(store: Store, run: Run) -> Request:
    """A file of an option that is gone stays in it, since another may be given in its place."""
    origins = Origins(store, store.catalog())
    graphs = origins.catalog.graphs

    def files_of(iri: str) -> tuple[Path, ...]:
        found = list(map(origins.find, origins.of_graph(iri)))
        return tuple(filter(None, found)) if all(found) else ()

    def option(name: str) -> Path | None:
        origin = origins.of_option(name)
        return origin and (origins.find(origin) or origin.path)

    sources = {iri: next(iter(files_of(iri)), None) for iri in run.sources}
    loaded = [file for iri in sources for file in graphs[iri].files]
    base = _base(run, [file.base for file in loaded if file.base])
    # Tables whose ids collide would get other IRIs if one of them were read without the other.
    apart = [i for i in sources if any(f.base not in ("", base) for f in graphs[i].files)]
    if not all(map(sources.get, apart)):
        sources |= dict.fromkeys(apart)
    skipped = [f.skipped_lines for f in (*loaded, *graphs[run.target].files)]
    targets = files_of(run.target)
    return Request(
        files=[path for path in sources.values() if path],
        graphs=[iri for iri, path in sources.items() if not path],
        target=targets if targets[1:] else next(iter(targets), run.target),
        decisions=option("decisions"),
        settings=Settings()
        if run.is_matching
        else replace(_settings(origins, run), lexicon=option("lexicon"), labels=option("labels")),
        base=base,
        skip_bad_lines=run.invocation.skip_bad_lines or any(skipped),
        skos=run.invocation.skos,
        judge=Judge(run.judge) if run.judge else None,  # its answers stay, and it is not asked
    )


def _base(run: Run, loaded_with: Sequence[str]) -> str:
    """Format 1 has none on record, and `load` may have had another."""
    base = run.invocation.base
    is_right = base and all(other.startswith(base) for other in loaded_with)
    return base if is_right else next(iter(loaded_with), Reading.base)


def _settings(origins: Origins, run: Run) -> Settings:
    """Format 1 does not say where a saved classifier lay, so that has no name."""
    recorded = run.settings
    recorded.pop("judge", None)
    training = recorded.pop("training", {})
    training = {"model": ""} if "saved" in training else training
    recorded["method"] = Method(recorded["method"])
    for option, values in ("encoder", recorded), ("model", training):
        if folder := origins.folder_of(option):
            values[option] = str(folder)
    return Settings(**recorded, training=Training(**training))


def announce(request: Request, command: str) -> None:
    def shown(given: object) -> str:
        if isinstance(given, tuple):
            return " and ".join(map(shown, given))
        if not isinstance(given, Path):
            return str(given)
        if given.parent == bundled.ONTOLOGIES:
            return f"the bundled {given.name}"
        path = given.parent.resolve() / given.name
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

    stored = [*request.graphs, *([request.target] if isinstance(request.target, str) else ())]
    sources = ", ".join(map(shown, [*request.files, *request.graphs]))
    given = {field.name: getattr(request, field.name) for field in fields(request)}
    given |= vars(request.settings) | vars(request.settings.training)
    usual = vars(Request()) | vars(Settings()) | vars(Training())
    options = []
    for name, value in given.items():
        if value != usual[name] and name not in _NO_OPTIONS:
            text = ",".join(sorted(value)) if isinstance(value, frozenset) else shown(value)
            options.append("--" + name.replace("_", "-"))
            options += [] if value is True else [text]
    options += ["--judge-model", request.judge.model] if request.judge else []
    said = f"{sources} to {shown(request.target)}" + f", with {shlex.join(options)}" * bool(options)
    log.info("Running the latest %s again: %s", command, printable(said))
    for iri in stored:
        log.info("Taking %s from the store, as it was loaded", printable(iri))


def _require_only_examples(outputs: Sequence[Path]) -> None:
    """Nobody asked for the example, so it replaces nothing but an earlier result of its own."""
    for path in outputs:
        if head_of(path) and not _is_result_of_example(path):
            problem = "exists, and would be replaced by the result of the bundled example"
            hint = "name your SOURCE, or the --store that has your alignment, or another --out"
            raise InputError(problem, hint=hint, path=path)


def _is_result_of_example(path: Path) -> bool:
    if not is_result(path):
        return False
    if path.suffix.lower() != ".rdf":
        return with_checksum(bundled.EXAMPLE.name, checksum(bundled.EXAMPLE)) in head_of(path)
    return all(m.subject.startswith(_EXAMPLE_NAMESPACE) for m in read_mappings(path).asserted)
