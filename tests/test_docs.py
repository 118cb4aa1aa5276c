"""The manual's commands, examples and links."""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from slhcat_kg.cli import app
from tests.helpers import ROOT, shared

PAGES = sorted(str(p.relative_to(ROOT)) for p in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    found = re.findall(rf"(?ms)^```{language}\n(.*?)^```", text_of(page))
    return "".join(found).replace("\\\n", " ")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_console_examples_print_what_the_docs_show(cli, page, example):
    """A page shows the end of what a command prints, or nothing."""
    shutil.copytree(example.store.folder, "slhcat-store")
    for folder in ("ontologies", "docs"):
        Path(folder).symlink_to(ROOT / folder)
    if "schemaorg" in text_of(page):
        packed = shared("data/evolution/dbpedia-schemaorg/2024-06/target.ttl.gz").read_bytes()
        Path("schemaorg-all-http.ttl").write_bytes(gzip.decompress(packed))
    for lines in blocks(page, "console").split("$ slhcat-kg ")[1:]:
        command, _, shown = lines.partition("\n")
        done = cli(*shlex.split(command))
        assert done.status == 0, command + done.err
        assert (done.out or done.err).strip().endswith(shown.strip()), command


@pytest.mark.parametrize("page", [page for page in PAGES if "slhcat-kg " in blocks(page, "sh")])
def test_commands_on_files_of_your_own_are_well_formed(page):
    commands = get_command(app).commands
    for line in re.findall(r"(?m)^slhcat-kg (.*)", blocks(page, "sh")):
        name, *arguments = shlex.split(line, comments=True)
        assert commands[name].make_context(name, arguments).params


def test_the_reference_has_every_option():
    reference = text_of("docs/commands.md")
    for name, command in get_command(app).commands.items():
        assert f"## {name}\n" in reference
        options = [option for p in command.params for option in p.opts if option.startswith("--")]
        assert [option for option in options if option not in reference] == []


def test_the_python_examples_run():
    examples = blocks("docs/python-api.md", "python")
    assert examples
    exec(examples, {})


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = (ROOT / page).parent / name if name else ROOT / page
        assert path.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(path))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
