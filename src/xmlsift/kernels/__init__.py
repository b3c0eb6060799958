"""Compiled building blocks that the other kernels share."""
