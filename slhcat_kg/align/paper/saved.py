"""A trained classifier as a folder: weights, tokenizer, class list and settings."""

import hashlib
import json
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from transformers import AutoConfig, AutoTokenizer

from slhcat_kg import __version__
from slhcat_kg.align.paper.bert import BertClassifier
from slhcat_kg.align.paper.classifier import Classifier, Parts, best_device, model_class
from slhcat_kg.align.paper.prompt import PromptClassifier
from slhcat_kg.formats.files import require_writable
from slhcat_kg.formats.versions import require_format
from slhcat_kg.language.hub import require_vocabulary
from slhcat_kg.language.resources import cause_of
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.settings import CLASSIFIER_DESCRIPTION, CLASSIFIER_WEIGHTS, Method, Training

FORMAT_VERSION = 1


def is_saved_classifier(folder: Path) -> bool:
    return (folder / CLASSIFIER_DESCRIPTION).is_file()


def check_destination(folder: Path) -> None:
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_free and not is_saved_classifier(folder):
        raise InputError(
            "exists, and is no saved classifier", hint="name a new folder", path=folder
        )
    if not folder.exists():
        require_writable(folder)


def save(classifier: Classifier, folder: Path) -> None:
    """The description moves in last, so a folder that has one is complete."""
    description = {
        "format_version": FORMAT_VERSION,
        "tool_version": __version__,
        "method": classifier.method,
        "target": _fingerprint(classifier.target),
        "classes": classifier.classes,
        "settings": asdict(classifier.settings),
        "words": classifier.words if isinstance(classifier, PromptClassifier) else None,
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.resolve().parent, prefix=".slhcat-") as name:
            draft = Path(name)
            classifier.tokenizer.save_pretrained(draft)
            classifier.language_model.config.save_pretrained(draft)
            save_model(classifier, str(draft / CLASSIFIER_WEIGHTS))
            (draft / CLASSIFIER_DESCRIPTION).write_text(json.dumps(description, indent=1), "utf-8")
            (folder / CLASSIFIER_DESCRIPTION).unlink(missing_ok=True)
            for path in sorted(
                draft.iterdir(), key=lambda path: path.name == CLASSIFIER_DESCRIPTION
            ):
                shutil.move(path, folder / path.name)
    except (OSError, SafetensorError) as error:
        raise InputError(f"cannot be written: {error}", path=folder) from error


def load(folder: Path, target: Ontology) -> Classifier:
    try:
        description = json.loads((folder / CLASSIFIER_DESCRIPTION).read_bytes())
        require_format("has", description["format_version"], FORMAT_VERSION, folder)
        if not _fits(description, target):
            hint = "pass the --target that it was trained with, or train again"
            raise InputError(
                "the classifier was trained for another target", hint=hint, path=folder
            )
        classifier = _untrained(folder, description, target)
        load_model(classifier, folder / CLASSIFIER_WEIGHTS)
    except InputError:
        raise
    except Exception as error:  # `tokenizers` raises nothing more specific
        problem = f"the saved classifier is damaged: {cause_of(error)}"
        raise InputError(problem, hint="copy it again, or train again", path=folder) from error
    return classifier.to(best_device())


def _untrained(folder: Path, description: dict[str, Any], target: Ontology) -> Classifier:
    config = AutoConfig.from_pretrained(folder, local_files_only=True)
    tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    require_vocabulary(tokenizer)
    is_bert, kind = description["method"] == Method.BERT, model_class(description["method"])
    settings = Training(**description["settings"])
    parts = Parts(kind.from_config(config), tokenizer, description["classes"], target, settings)
    return BertClassifier(parts) if is_bert else PromptClassifier(parts, description["words"])


def _fits(description: dict[str, Any], target: Ontology) -> bool:
    if description["target"] == _fingerprint(target):
        return True
    # Release 0.1.0, which wrote no version, counted in classes that a target now leaves out.
    absent = {iri for iri in description["classes"] if iri not in target}
    left_out = target.whole.classes - target.classes
    return (
        "tool_version" not in description
        and bool(left_out)
        and absent <= left_out
        and len(absent) < len(description["classes"])
    )


def _fingerprint(target: Ontology) -> str:
    """Of the classes and their parents, so that a release that changes neither still fits."""
    parents = [(iri, target.parents.get(iri, [])) for iri in target.labels]
    return hashlib.sha256(json.dumps(parents).encode()).hexdigest()
