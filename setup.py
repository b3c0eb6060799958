"""Compiles the modules in `kernels` folders and those with a .pxd file. All other settings are in pyproject.toml."""

import os
import sysconfig
from pathlib import Path
from runpy import run_path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
GENERATED = Path("build/include")
CORES = os.cpu_count() or 1
# Fused multiply-add would make scores differ between processors.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
if sysconfig.get_platform().endswith("x86_64"):
    FLAGS += ["-msse4.2", "-mpopcnt"]  # as numpy's own builds need


def share_constants(*modules: str) -> None:
    """Lets kernels cimport the numbers in these modules from `constants`, so that each is written once."""
    package = GENERATED / "constants"
    package.mkdir(parents=True, exist_ok=True)
    declarations = {"__init__": ""}
    for module in modules:
        numbers = {
            name: value for name, value in run_path(str(SOURCE / "xmlsift" / module)).items() if type(value) is int
        }
        declarations[Path(module).stem] = "cdef enum:\n" + "".join(f"    {n} = {v}\n" for n, v in numbers.items())
    for name, text in declarations.items():
        file = package / f"{name}.pxd"
        if not file.exists() or file.read_text() != text:  # or every kernel would be compiled again
            file.write_text(text)


def compiled(paths: list[Path], flags: list[str], **directives: bool) -> list[Extension]:
    extensions = [
        Extension(".".join(path.relative_to(SOURCE).with_suffix("").parts), [str(path)], extra_compile_args=flags)
        for path in sorted(paths)
    ]
    return cythonize(
        extensions,
        build_dir="build",
        include_path=[str(SOURCE), str(GENERATED)],
        compiler_directives={"language_level": 3, "auto_pickle": False, **directives},
    )


share_constants("documents/roles.py", "documents/limits.py", "text/marks.py", "text/landmarks.py", "store/layout.py")
kernels = list(SOURCE.glob("**/kernels/[!_]*.py"))
# These keep Python's meaning and mypy's annotations. Their .pxd files only make attributes and calls quick.
declared = [path.with_suffix(".py") for path in SOURCE.rglob("*.pxd") if path.parent.name != "kernels"]
setup(
    ext_modules=[
        *compiled(
            kernels,
            FLAGS,
            infer_types=True,
            boundscheck=False,
            wraparound=False,
            cdivision=True,
            initializedcheck=False,
        ),
        *compiled(declared, [flag.replace("-O3", "-O1") for flag in FLAGS], annotation_typing=False),
    ],
    options={"build_ext": {"parallel": CORES}},
)
