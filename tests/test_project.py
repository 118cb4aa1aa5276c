"""The package as it ships."""

import ast
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.helpers import ROOT, links_in

LAYERS = [
    {"model"},
    {"formats"},
    {"store"},
    {"language"},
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
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    top, used, *_ = [*f"{start}{alias.name}".split("."), ""]
                    if top == "slhcat_kg" and used not in (own, "__version__"):
                        assert rank[used] < rank[own], f"{path} imports {used}"


def test_every_query_is_used():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "slhcat_kg").rglob("*.py"))
    queries = {path.relative_to(ROOT / "queries") for path in (ROOT / "queries").rglob("*.rq")}
    assert [q for q in queries if q.parent.name != "named" and f'{q.stem}"' not in code] == []


def test_the_wheel_aligns_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    script = f"""
from slhcat_kg.cli import main
from slhcat_kg.model import bundled
assert bundled.QUERIES.is_relative_to({str(tmp_path)!r})
main(["align", "--out", "mappings.ttl", "--report", "report.html"])
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert links_in(Path("mappings.ttl"))["Lakes of Finland"] == "Lake"
    assert "<svg" in Path("report.html").read_text("utf-8")
