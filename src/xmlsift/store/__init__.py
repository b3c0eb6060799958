"""The format on disk (see docs/index-format.md). Nothing else knows the bytes."""
