"""The `search` program: finds the command, runs it, and turns errors into messages and exit statuses."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import typer

from xmlsift.commands.console import warn
from xmlsift.errors import UsageError, XmlsiftError

# Each command is the function (or group) of that name in a module of xmlsift.commands.
COMMANDS = {
    "index": "indexing",
    "query": "searching",
    "context": "answering",
    "count": "counting",
    "kwic": "counting",
    "show": "inspecting",
    "phrases": "inspecting",
    "info": "inspecting",
    "check": "inspecting",
    "remove": "indexing",
    "run": "running",
    "eval": "evaluating",
    "fuse": "fusing",
    "tune": "tuning",
    "experiment": "experimenting",
    "keywords": "keywords",
    "extractor": "keywords",
    "graph": "graphs",
    "similar": "graphs",
    "classify": "classifying",
    "cluster": "clustering",
    "serve": "serving",
    "mcp": "answering",
}


def _program() -> None:
    """Search XML and HTML for the relevant element or passage.

    Example: search index articles/ && search query "olive oil health benefit"
    """


def application(names: list[str]) -> typer.Typer:
    """The program with just the named commands: loading them all would slow every start."""
    app = typer.Typer(
        callback=_program,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        command = getattr(import_module(f"xmlsift.commands.{COMMANDS[name]}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # Work is shared between processes, so a pool of BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for cycles among the objects of imports, now and again at exit, is a tenth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        try:
            application(named or list(COMMANDS))(prog_name="search")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more at exit, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
    except XmlsiftError as error:
        warn(f"error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        warn("error: out of memory")
        sys.exit(1)
    except OSError as error:
        warn(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(1)
