"""`align` without a SOURCE, where the store's latest run is a `match`."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.settings import Matching

if TYPE_CHECKING:
    from slhcat_kg.formats.mappings.alignment import Alignment
    from slhcat_kg.ranking.judge import Judge
    from slhcat_kg.store import Store
    from slhcat_kg.store.catalog import Run

_INPUT_OPTIONS = {"target", "decisions", "base", "skip_bad_lines", "skos"}
_OTHER_OPTIONS = {"out", "report", "store", "min_confidence"}
_OTHER_OPTIONS |= {"judge", "judge_model", "judge_budget", "judge_timeout"}


def match_again(
    store: "Store", run: "Run", given: Mapping[str, Any], judge: "Judge | None"
) -> "Alignment":
    """`given` are the options on the command line."""
    from slhcat_kg.align.rerun import announce, repeated
    from slhcat_kg.match import match

    if others := given.keys() - _INPUT_OPTIONS - _OTHER_OPTIONS:
        option = "--" + min(others).replace("_", "-")
        problem = f"the store's latest run is a `match`, which takes no {option}"
        raise InputError(problem, hint="leave that out, or name a SOURCE to align")
    if "target" in given:
        if given["target"][1:]:
            raise InputError("the store's latest run is a `match`, which takes one --target")
        given = {**given, "target": given["target"][0]}
    changes = {k: given[k] for k in _INPUT_OPTIONS & set(given)} | (
        {"judge": judge} if judge else {}
    )
    request = repeated(store, run, changes, given["out"])
    if request.graphs or not isinstance(request.target, Path):
        gone = request.graphs[0] if request.graphs else request.target
        problem = f"the store's latest run is a `match` of {gone}, whose file is gone"
        raise InputError(problem, hint="run `slhcat-kg match SOURCE TARGET`")
    settings = {f.name: run.settings.get(f.name, f.default) for f in fields(Matching)}
    settings["threshold"] = given.get("min_confidence", settings["threshold"])
    announce(request, "match")
    return match(
        request.files[0],
        request.target,
        out=given["out"],
        store=store,
        settings=Matching(**settings),
        reading=request.reading,
        skos=request.skos,
        decisions=request.decisions,
        judge=request.judge,
    )
