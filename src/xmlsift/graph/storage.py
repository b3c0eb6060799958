"""Saved models: NumPy's zip of plain arrays, with a JSON header. The zip's checksums reveal damage."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.sources.listing import ReadReport
from xmlsift.errors import XmlsiftError
from xmlsift.output import write_output
from xmlsift.paths import StrPath

VERSION = 2
Arrays = Mapping[str, NDArray[Any]]
Restored = TypeVar("Restored")

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
)


def save_model(path: StrPath, kind: str, header: Mapping[str, Any], arrays: Arrays, report: ReadReport | None) -> None:
    """The header has the model's version. `report` is that of the training, whose files must not be overwritten."""
    text = json.dumps({"kind": kind, **header})
    packed = io.BytesIO()
    members: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    np.savez(packed, **members)
    write_output(path, [packed.getvalue()], report.files if report else ())


def load_model(path: StrPath, kind: str, restore: Callable[[dict[str, Any], Arrays], Restored]) -> Restored:
    """`restore` raises ValueError or LookupError where header and arrays do not fit together."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise XmlsiftError(f"{path}: {error.strerror}") from None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        header = json.loads(arrays["header"].tobytes())
        if header["version"] > VERSION:
            raise XmlsiftError(f"{path} is from a newer xmlsift. Upgrade, or train the model again")
        if header["kind"] != kind:
            raise XmlsiftError(f"{path} is a {header['kind']}, not a {kind}")
        return restore(header, arrays)
    except _DAMAGE:
        raise XmlsiftError(f"{path} is damaged, or is not a {kind}. Train the model again") from None


def expect(condition: object) -> None:
    if not condition:
        raise ValueError("the model's parts do not fit together")
