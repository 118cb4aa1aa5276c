"""The package as it ships, and its manual."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.helpers import ROOT, links_in

LAYERS = [
    {"model"},
    {"formats"},
    {"store", "language"},
    {"align", "match", "evaluate"},
    {"evolve"},
    {"review"},
    {"cli"},
]


def test_imports_point_one_way():
    rank = {package: level for level, layer in enumerate(LAYERS) for package in layer}
    for path in (ROOT / "slhcat_kg").glob("*/**/*.py"):
        own = path.relative_to(ROOT / "slhcat_kg").parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("slhcat_kg."):
                used = node.module.split(".")[1]
                assert used == own or rank[used] < rank[own], f"{path} imports {node.module}"


def test_the_wheel_aligns_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    script = f"""
from slhcat_kg.cli import main
from slhcat_kg.model import bundled
assert bundled.QUERIES.is_relative_to({str(tmp_path)!r})
main(["align", "--out", "mappings.ttl"])
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert links_in(Path("mappings.ttl"))["Lakes of Finland"] == "Lake"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"))


@pytest.mark.parametrize("page", ["README.md", "docs/queries.md", "docs/impact.md"])
def test_console_examples_print_what_the_docs_show(cli, page, example):
    shutil.copytree(example.store.folder, "slhcat-store")
    Path("ontologies").symlink_to(ROOT / "ontologies")
    examples = "".join(blocks(page, "console")).split("$ slhcat-kg ")[1:]
    assert examples
    for lines in examples:
        command, _, shown = lines.partition("\n")
        done = cli(*shlex.split(command))
        assert done.status == 0, command
        assert (done.out or done.err).strip().endswith(shown.strip()), command


def test_the_python_examples_run():
    examples = blocks("docs/python-api.md", "python")
    assert examples
    exec("\n".join(examples), {})
