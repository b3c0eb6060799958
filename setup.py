"""Compiles every module in a `kernels` folder. All other settings are in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
CORES = os.cpu_count() or 1
# Fused multiply-add would make scores differ between processors.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", "-ffp-contract=off"]

kernels = [
    Extension(".".join(path.relative_to(SOURCE).with_suffix("").parts), [str(path)], extra_compile_args=FLAGS)
    for path in sorted(SOURCE.glob("**/kernels/[!_]*.py"))
]
setup(
    ext_modules=cythonize(
        kernels,
        build_dir="build",
        include_path=[str(SOURCE)],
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
