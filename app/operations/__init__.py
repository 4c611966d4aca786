"""The methods of `Thesaurus`, one module for each group."""
