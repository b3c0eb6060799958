"""Prints a requirement for the oldest version that pyproject.toml allows of each dependency."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
# The extras for language models need newer libraries than the rest allows, and have their own tests.
extras = [own for name, own in project["optional-dependencies"].items() if name not in ("convert", "mcp", "neural")]
for requirements in (project["dependencies"], *extras):
    for requirement in requirements:
        print(re.sub(r">=([^,;]+)[^;]*", r"==\1", requirement))
