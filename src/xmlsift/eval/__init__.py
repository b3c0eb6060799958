"""Judgments, measures, significance and reports."""
