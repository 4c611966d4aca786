"""The query library: one commented file for each query."""
