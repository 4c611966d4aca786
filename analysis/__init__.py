"""Evaluation, statistical tests, figures and the report."""
