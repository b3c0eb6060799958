"""The largest document that xmlsift reads. A file of many records may be of any size."""

MAX_BYTES = 128 << 20
MAX_ELEMENTS = 4_000_000
MAX_DEPTH = 2_000
MAX_ENTITY_BYTES = 64 << 20

TOO_LARGE = f"larger than the limit of {MAX_BYTES >> 20} MB a document. If it holds many records, name them with --record"
TOO_MANY_ELEMENTS = f"more than the limit of {MAX_ELEMENTS:,} elements a document"
TOO_DEEP = f"elements are nested deeper than the limit of {MAX_DEPTH:,}"
TOO_MUCH_EXPANSION = f"entities expand past the limit of {MAX_ENTITY_BYTES >> 20} MB, or explosively"
