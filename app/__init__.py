"""Build a thesaurus from a corpus, query it as a graph, and measure how good it is."""

from typing import TYPE_CHECKING

from wordkin.core.errors import InputError, NotFoundError, StoreError, WordkinError
from wordkin.core.progress import Progress

if TYPE_CHECKING:
    from wordkin.thesaurus import Thesaurus

__all__ = ["InputError", "NotFoundError", "Progress", "StoreError", "Thesaurus", "WordkinError"]


def __getattr__(name: str) -> object:
    # On first use, so that `wordkin --help` does not wait for the array libraries.
    if name == "Thesaurus":
        from wordkin.thesaurus import Thesaurus

        return Thesaurus
    raise AttributeError(f"module 'wordkin' has no attribute {name!r}")
