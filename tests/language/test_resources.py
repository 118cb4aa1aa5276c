"""First use, with the libraries' real downloaders and stand-ins for what lies beyond them."""

import hashlib
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from slhcat_kg.language import resources, wordnet
from slhcat_kg.language.encoder import Encoder
from slhcat_kg.model.errors import InputError

STAND_IN_FOR_PIP = """
import pathlib, sys
assert sys.argv[-1].endswith("en_core_web_sm-3.8.0-py3-none-any.whl")
target = pathlib.Path(sys.argv[sys.argv.index("--target") + 1])
(target / "en_core_web_sm/en_core_web_sm-3.8.0").mkdir(parents=True)
"""


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SLHCAT_KG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(resources.importlib.util, "find_spec", lambda name: None)
    return tmp_path / "cache"


def test_the_spacy_model_is_fetched_once(empty_cache, capfd):
    Path("pip.py").write_text(STAND_IN_FOR_PIP)
    assert resources.spacy_model() == str(empty_cache / "en_core_web_sm-3.8.0")
    assert capfd.readouterr().out == ""
    Path("pip.py").write_text("raise SystemExit(1)")
    assert [path.name for path in Path(resources.spacy_model()).parent.iterdir()] == [
        resources.SPACY_MODEL
    ]


def test_without_the_spacy_model_the_error_has_the_command(empty_cache):
    Path("pip.py").write_text("raise SystemExit(1)")
    with pytest.raises(InputError) as caught:
        resources.spacy_model()
    assert "-m spacy download en_core_web_sm-3.8.0" in caught.value.hint


def first_use_of_wordnet(cache):
    """In a process of its own, whose NLTK looks nowhere but in the empty cache."""
    script = """
import nltk
nltk.data.path.clear()
from slhcat_kg.language import wordnet
from slhcat_kg.model.errors import InputError
try:
    print(wordnet.senses("poet")[0].kind)
except InputError as error:
    print(error.hint)
"""
    environment = os.environ | {
        "SLHCAT_KG_CACHE": str(cache),
        "SLHCAT_KG_NLTK_INDEX": (cache / "nltk_data/mirror/index.xml").as_uri(),
    }
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    return done.stdout or done.stderr


def test_wordnet_is_fetched_from_an_index(tmp_path):
    mirror = tmp_path / "cache/nltk_data/mirror"
    mirror.mkdir(parents=True)
    package, real = mirror / "wordnet.zip", wordnet.reader()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("wordnet/", "")
        for name in real.fileids():
            with real.abspath(name).open() as file:
                archive.writestr(f"wordnet/{name}", file.read())
        unzipped = sum(member.file_size for member in archive.infolist())
    content = package.read_bytes()
    (mirror / "index.xml").write_text(f"""<nltk_data><packages>
        <package id="wordnet" name="WordNet" subdir="corpora" unzip="0" url="{package.as_uri()}"
                 size="{len(content)}" unzipped_size="{unzipped}"
                 checksum="{hashlib.md5(content).hexdigest()}"
                 sha256_checksum="{hashlib.sha256(content).hexdigest()}"/>
        </packages><collections/></nltk_data>""")
    assert first_use_of_wordnet(tmp_path / "cache") == "noun.person\n"


def test_without_wordnet_the_error_has_the_command(tmp_path):
    assert "-m nltk.downloader" in first_use_of_wordnet(tmp_path / "cache")


def test_a_folder_that_is_no_encoder(tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder(str(tmp_path))
