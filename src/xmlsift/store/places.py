"""A *place* is a word's document and its position there, in one number that sorts in reading order.

A *span* is a row of three: the place of its first word, the place after its last, and a reference.
These functions take numbers or arrays. kernels/places.pxd has them for kernels.
"""

from typing import Any, TypeVar

from numpy.typing import NDArray

Numbers = TypeVar("Numbers", int, NDArray[Any])
_POSITION_BITS = 32


def place_of(doc: Numbers, position: Any = 0) -> Numbers:
    place: Numbers = (doc << _POSITION_BITS) + position
    return place


def doc_of(place: Numbers) -> Numbers:
    doc: Numbers = place >> _POSITION_BITS
    return doc


def position_of(place: Numbers) -> Numbers:
    position: Numbers = place & (1 << _POSITION_BITS) - 1
    return position
