"""Follow a store that may be rebuilt while the explorer runs."""

from __future__ import annotations

import threading

from wordkin.explorer.entry import entry
from wordkin.explorer.lexicon import Lexicon
from wordkin.thesaurus import Thesaurus


class Current:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus, self._lock = thesaurus, threading.Lock()
        self._lexicon = self._opened()

    def lexicon(self) -> Lexicon:
        """That of the store as it is now. Only one request does the work of opening it."""
        with self._lock:
            if self._thesaurus.store is not self._lexicon.store:
                self._lexicon = self._opened()
            return self._lexicon

    def _opened(self) -> Lexicon:
        lexicon = Lexicon(self._thesaurus.store)
        for word in lexicon.words[:1]:  # one entry reads the tables that all of them need
            entry(self._thesaurus, lexicon, word)
        return lexicon
