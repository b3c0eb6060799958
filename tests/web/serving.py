"""A real `search serve` process on a free loopback port."""

import subprocess
import sys
from contextlib import contextmanager

SERVE = [sys.executable, "-m", "xmlsift", "serve"]


@contextmanager
def serving(folder, *arguments):
    """Gives the server's URL and its process."""
    command = [*SERVE, "--index", str(folder), "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline()
            assert greeting.startswith("Serving"), greeting + process.stderr.read()
            yield greeting.split()[-1], process
        finally:
            process.terminate()
