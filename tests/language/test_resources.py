"""First use of spaCy's model and of WordNet, from mirrors on loopback."""

import hashlib
import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nltk
import pytest
import spacy

from slhcat_kg.language import resources, wordnet_files
from slhcat_kg.language.resources import SPACY_MODEL, SPACY_PACKAGE
from slhcat_kg.language.wordnet_files import open_wordnet, wordnet_file
from slhcat_kg.model.errors import InputError
from tests.language.mirrors import serving

WHEEL = f"{SPACY_MODEL}-py3-none-any.whl"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def cut(path):
    path.write_bytes(path.read_bytes()[:-7])


def names_in(folder):
    return [path.name for path in folder.iterdir()]


@pytest.fixture
def mirror():
    with serving() as server:
        yield server


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Empty, with no other copies in sight, and under Ubuntu's umask."""
    monkeypatch.setenv("SLHCAT_KG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(resources, "find_spec", lambda name: None)
    monkeypatch.setattr(nltk.data, "path", [])
    before = os.umask(0o002)
    yield tmp_path / "cache"
    os.umask(before)


@pytest.fixture
def spacy_mirror(mirror, tmp_path, monkeypatch):
    """spaCy's downloader and pip are the real ones. Only the address and the model differ."""
    spacy.blank("en").to_disk("blank")
    files = {
        f"{SPACY_PACKAGE}/{SPACY_MODEL}/{path.relative_to('blank')}": path.read_bytes()
        for path in Path("blank").rglob("*")
        if path.is_file()
    }
    about = f"{SPACY_MODEL}.dist-info"
    files[f"{about}/METADATA"] = f"Metadata-Version: 2.1\nName: {SPACY_PACKAGE}\nVersion: 3.8.0\n"
    files[f"{about}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{about}/RECORD"] = ""
    mirror.files[f"/{SPACY_MODEL}/{WHEEL}"] = zipped(files)
    Path("sitecustomize.py").write_text(f"""import sys
if "spacy" in sys.orig_argv:
    sys.modules["torch"] = None  # slow to import, and of no use here
    import spacy.about
    spacy.about.__download_url__ = {mirror.address!r}
""")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    return mirror


def test_the_spacy_model_is_fetched_once_and_again_if_damaged(spacy_mirror, cache, capfd):
    assert resources.spacy_model() == resources.spacy_model() == str(cache / SPACY_MODEL)
    assert (len(spacy_mirror.fetched), capfd.readouterr().out) == (1, "")
    cut(cache / SPACY_MODEL / "tokenizer")
    assert len(resources.load_spacy_model(exclude=[])("two words")) == 2
    assert (len(spacy_mirror.fetched), names_in(cache)) == (2, [SPACY_MODEL])


def test_a_cut_off_spacy_model_gives_one_line_and_the_command(spacy_mirror, cache, capfd):
    spacy_mirror.faults[WHEEL] = "cut"
    with pytest.raises(InputError, match=r"cannot be downloaded: .+\Z") as caught:
        resources.spacy_model()
    assert f"-m spacy download {SPACY_MODEL}" in caught.value.hint
    assert spacy_mirror.fetched
    assert (capfd.readouterr(), names_in(cache)) == (("", ""), [])


@pytest.fixture(scope="module")
def package():
    """A WordNet with the first few nouns and adjectives of the real one."""
    real, files = open_wordnet(), {"wordnet/": ""}
    for name in real.fileids():
        with real.open(name) as file:
            files[f"wordnet/{name}"] = file.read(20_000).rpartition("\n")[0] + "\n"
    files["wordnet/index.noun"] = f"entity n 1 0 1 0 {real.synset('entity.n.01').offset():08}\n"
    return zipped(files)


@pytest.fixture
def nltk_mirror(package, mirror, monkeypatch):
    mirror.files["/wordnet.zip"] = package
    mirror.files["/index.xml"] = f"""<nltk_data><packages><package id="wordnet" url="wordnet.zip"
        checksum="{hashlib.md5(package).hexdigest()}"/></packages></nltk_data>""".encode()
    monkeypatch.setenv("SLHCAT_KG_NLTK_INDEX", mirror.address + "/index.xml")
    return mirror


def works():
    return open_wordnet().synsets("entity", "n")[0].lexname() == "noun.Tops"


def nouns_in_a_new_run():
    wordnet_files._extract.cache_clear()
    return wordnet_file("index.noun").split()[:1]


def unzipped(package, root):
    zipfile.ZipFile(io.BytesIO(package)).extractall(root / "corpora")
    return root / "corpora/wordnet"


@pytest.mark.parametrize("after_a_failed_run", [False, True])
def test_wordnet_is_fetched_once(nltk_mirror, cache, after_a_failed_run):
    if after_a_failed_run:
        (cache / "nltk_data").mkdir(parents=True)
    assert works() and works()
    assert nltk_mirror.fetched == ["/index.xml", "/wordnet.zip"]


def test_wordnet_is_fetched_through_the_users_proxy(nltk_mirror, cache, monkeypatch):
    monkeypatch.setenv("http_proxy", nltk_mirror.address)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setattr("urllib.request._opener", None)  # it reads the variables once
    assert works()
    assert nltk_mirror.fetched[-1] == nltk_mirror.address + "/wordnet.zip"  # as a proxy is asked


def test_a_mirror_may_be_a_folder(nltk_mirror, cache, monkeypatch):
    for name, content in nltk_mirror.files.items():
        Path(name[1:]).write_bytes(content)
    monkeypatch.setenv("SLHCAT_KG_NLTK_INDEX", Path("index.xml").absolute().as_uri())
    assert works()


def test_a_cache_that_the_group_can_write_needs_no_download(nltk_mirror, cache, package):
    unzipped(package, cache / "nltk_data")
    assert works()
    assert nltk_mirror.fetched == []


def test_the_users_own_copy_is_used_and_never_changed(nltk_mirror, cache, package, tmp_path):
    nltk.data.path.append(str(tmp_path / "own"))
    os.umask(0o022)
    own = unzipped(package, tmp_path / "own")
    assert works() and not nltk_mirror.fetched
    own.chmod(0o775)
    cut(own / "data.noun")
    assert works() and nltk_mirror.fetched
    assert own.stat().st_mode & 0o777 == 0o775


@pytest.mark.parametrize("file", ["", "data.noun", "data.adj", "index.verb", "cntlist.rev"])
def test_a_damaged_wordnet_is_fetched_again(nltk_mirror, cache, package, file):
    folder = unzipped(package, cache / "nltk_data")
    if file:
        cut(folder / file)
    else:
        shutil.rmtree(folder)
        folder.with_suffix(".zip").write_bytes(package[:-100])
    assert works() and works()
    assert (len(nltk_mirror.fetched), names_in(folder.parent)) == (2, ["wordnet.zip"])


def test_a_later_run_does_not_import_nltk(nltk_mirror, cache):
    assert nouns_in_a_new_run() == [b"entity"]
    script = """import sys
import slhcat_kg.align
from slhcat_kg.language import wordnet
assert wordnet.senses("entity")[0].kind == "noun.entity" and not wordnet.is_noun("dog")
assert {"nltk", "sklearn", "curies"}.isdisjoint(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda old: old[:-7], lambda old: old.replace(b"entity", b"entitx")]
)
def test_a_damaged_extract_is_made_again(nltk_mirror, cache, damage):
    nouns_in_a_new_run()
    [extract] = cache.glob("*.zip")
    extract.write_bytes(damage(extract.read_bytes()))
    assert nouns_in_a_new_run() == [b"entity"]
    assert zipfile.ZipFile(extract).testzip() is None
    assert (len(nltk_mirror.fetched), sorted(names_in(cache))) == (2, ["nltk_data", extract.name])


def test_a_cache_that_cannot_be_written_is_done_without(cache, package, tmp_path):
    os.umask(0o022)
    unzipped(package, tmp_path / "own")
    nltk.data.path.append(str(tmp_path / "own"))
    cache.touch()  # permissions would not stop root
    assert nouns_in_a_new_run() == [b"entity"]


@pytest.mark.parametrize("fault", ["cut", "garbled", "absent"])
@pytest.mark.parametrize("file", ["index.xml", "wordnet.zip"])
def test_a_broken_download_of_wordnet_leaves_nothing_behind(nltk_mirror, cache, file, fault):
    nltk_mirror.faults[file] = fault
    if fault == "absent":
        del nltk_mirror.files[f"/{file}"]
    with pytest.raises(InputError, match=r"WordNet cannot be downloaded: .+\Z") as caught:
        open_wordnet()
    assert f"{sys.executable} -m nltk.downloader" in caught.value.hint
    assert [path for path in cache.rglob("*") if path.is_file()] == []
