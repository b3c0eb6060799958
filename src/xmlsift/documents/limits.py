"""The largest document that xmlsift reads. A file of many records may be of any size."""

MAX_BYTES = 128 << 20
MAX_ELEMENTS = 4_000_000
MAX_DEPTH = 2_000
MAX_HTML_ATTRIBUTES = 10_000
MAX_ENTITY_BYTES = 16 << 20
# The records of a file share that allowance, and each adds this many times its own size to what is left.
ENTITY_BYTES_A_BYTE = 10
MAX_ARCHIVE_DEPTH = 3

TOO_LARGE = (
    f"larger than the limit of {MAX_BYTES >> 20} MB a document. If it holds many records, name them with --record"
)
TOO_LONG = f"longer than the limit of {MAX_BYTES >> 20} MB"
TOO_MANY_ELEMENTS = f"more than the limit of {MAX_ELEMENTS:,} elements a document"
TOO_DEEP = f"elements are nested deeper than the limit of {MAX_DEPTH:,}"
TOO_MANY_ATTRIBUTES = f"a tag has more than the limit of {MAX_HTML_ATTRIBUTES:,} attributes"
TOO_MUCH_EXPANSION = f"entities expand past the limit of {MAX_ENTITY_BYTES >> 20} MB, or explosively"
ARCHIVE_TOO_DEEP = f"archives are nested deeper than the limit of {MAX_ARCHIVE_DEPTH}"
INNER_ZIP_TOO_LARGE = f"a zip that is itself packed is past the limit of {MAX_BYTES >> 20} MB; unpack it"
OUT_OF_MEMORY = "there is not enough memory to read it"
