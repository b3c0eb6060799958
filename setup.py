"""Compiles every module in a `kernels` folder. All other settings are in pyproject.toml."""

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


share_constants("documents/roles.py", "documents/limits.py", "text/marks.py", "text/landmarks.py", "store/layout.py")
kernels = [
    Extension(".".join(path.relative_to(SOURCE).with_suffix("").parts), [str(path)], extra_compile_args=FLAGS)
    for path in sorted(SOURCE.glob("**/kernels/[!_]*.py"))
]
setup(
    ext_modules=cythonize(
        kernels,
        build_dir="build",
        include_path=[str(SOURCE), str(GENERATED)],
        compiler_directives={
            "language_level": 3,
            "infer_types": True,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": False,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": CORES}},
)
