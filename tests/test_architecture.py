"""The layout that ARCHITECTURE.md describes."""

import ast
import re
from importlib import import_module, machinery
from pathlib import Path

import pytest

import xmlsift

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src" / "xmlsift"
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def layers():
    """Each part's row in the table of ARCHITECTURE.md."""
    rows = re.findall(r"^\| (`.+?`) \|", (ROOT / "ARCHITECTURE.md").read_text(encoding="utf-8"), re.MULTILINE)
    return {name: row for row, cell in enumerate(rows) for name in re.findall(r"`([\w/]+?)(?:/|\.py)`", cell)}


def imported_names(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                if found := re.match(r"(?:cython\.cimports\.)?xmlsift\.([a-z][\w.]*)", name):
                    yield found[1].replace(".", "/")


def test_every_part_is_described_and_imports_only_parts_above_it():
    rows = {part: row for part, row in layers().items() if "/" not in part}
    assert rows.keys() == {module.parts[0].removesuffix(".py") for module in MODULES} - {
        "__init__",
        "__main__",
    }
    for module in MODULES:
        if (own := module.parts[0].removesuffix(".py")) in rows:
            parts = [name.partition("/")[0] for name in imported_names(module)]
            assert [part for part in parts if part != own and rows[part] >= rows[own]] == [], module


def test_every_inner_folder_is_described_and_imports_only_folders_above_it():
    rows = {part: row for part, row in layers().items() if "/" in part}
    folders = {module: "/".join(module.parts[:2]) for module in MODULES if module.parts[2:]}
    assert rows.keys() == {folder for folder in folders.values() if not folder.endswith("/kernels")}
    for module, own in folders.items():
        others = {"/".join(name.split("/")[:2]) for name in imported_names(module)} & rows.keys() - {own}
        siblings = [other for other in others if own in rows and other.split("/")[0] == module.parts[0]]
        assert [other for other in siblings if rows[other] >= rows[own]] == [], module


@pytest.mark.parametrize("module", [m for m in MODULES if m.parent.name == "kernels" and m.stem != "__init__"], ids=str)
def test_kernel_is_compiled(module):
    loaded = import_module(".".join(["xmlsift", *module.with_suffix("").parts]))
    assert loaded.__file__.endswith(tuple(machinery.EXTENSION_SUFFIXES))


def test_every_public_name_is_there_and_documented():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in xmlsift.__all__ if not getattr(xmlsift, name) or name not in manual] == []
