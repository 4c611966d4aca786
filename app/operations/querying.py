"""Questions that are answered in the graph, and the ways to take the graph elsewhere."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import NotFoundError, WordkinError
from wordkin.core.words import wordnet_key
from wordkin.graph.store import Store, exists
from wordkin.operations.base import Base

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from wordkin.graph.parts import Contents
    from wordkin.graph.questions import Asker

TIMEOUT = 60.0
RANKS = 20
PAIRS_AT_ONCE = 10_000


class Querying(Base):
    def query(
        self,
        query: str,
        params: Mapping[str, Any] | None = None,
        *,
        backend: str | None = None,
        timeout: float | None = TIMEOUT,
        max_rows: int | None = None,
        ranks: int = RANKS,
        dense: bool = False,
    ) -> pd.DataFrame:
        """Run a named query, or Cypher that only reads. Several threads may do so at once.

        `backend` is `embedded` (the default), `networkx` or `neo4j`. `timeout` is in seconds, and
        0 or None lifts it. A local graph holds the top `ranks` neighbours, and the features of
        dense models only if `dense`; Neo4j holds what was pushed.

        >>> Thesaurus().query("relation", {"word": "dog", "other": "puppy"}).relation[0]
        'hyponym'
        """
        from wordkin.cypher.library import named

        if max_rows is not None and max_rows < 1:
            raise WordkinError(f"max_rows must be 1 or more, not {max_rows}.")
        found = named(query)
        needs_store = "model" in found.examples if found else backend != "neo4j"
        asker = self._asker(backend, needs_store, timeout, max_rows, ranks, dense)
        if found is None:
            return asker.cypher(query, params or {})
        for name in "model", "other_model":
            if name in found.examples:  # for the note, if it is out of date
                self.model(str((params or {}).get(name, found.examples[name])), asker.store)
        return asker.named(found, params or {})

    @staticmethod
    def queries() -> pd.DataFrame:
        """The named queries: `name description parameters required text`.

        `parameters` maps each to its default, or to an example if it is listed in `required`.
        """
        import pandas as pd

        from wordkin.cypher.library import library

        rows = [
            (query.name, query.description, dict(query.examples), list(query.required), query.text)
            for query in library().values()
        ]
        return pd.DataFrame(rows, columns=["name", "description", "parameters", "required", "text"])

    def affinity(
        self,
        word: str,
        order: int = 2,
        *,
        model: str | None = None,
        k: int = 10,
        depth: int | None = None,
        weighted: bool = False,
        backend: str | None = None,
        timeout: float | None = TIMEOUT,
        dense: bool = False,
    ) -> pd.DataFrame:
        """A word's k strongest affinities, computed by traversal rather than looked up.

        Order 1 is word → feature, and order 2 is word → feature ← word, by the model's measure.
        Order 3 is word → neighbour ← word, over each word's `depth` nearest (by default 10), or
        if `weighted`, as van der Plas has it. The model is `dep`, or for `weighted`, `second`.
        """
        from wordkin.cypher.library import library

        if order not in (1, 2, 3):
            raise WordkinError(f"--order must be 1, 2 or 3, not {order}.")
        if k < 1:
            raise WordkinError(f"-k must be 1 or more, not {k}.")
        if (weighted or depth is not None) and (order != 3 or (weighted and depth is not None)):
            raise WordkinError("--depth and --weighted are for --order 3, and exclude each other.")
        asker = self._asker(backend, True, timeout, dense=dense)
        usual = "second" if weighted else "dep"
        has_usual = usual in asker.store.manifest["models"]
        chosen = self.model(model or (usual if has_usual or weighted else None), asker.store)
        measure = chosen.entry["recipe"].get("measure") if chosen.entry["traversable"] else "cosine"
        third = "third_order_weighted" if weighted else "third_order"
        name = {1: "first_order", 2: f"second_order_{measure}", 3: third}[order]
        if name not in library():
            raise NotFoundError(
                f"Model {chosen.name} uses the measure {measure}, which has no traversal."
                " See `wordkin neighbours`, or `wordkin query second_order_cosine`."
            )
        parameters = {"word": word, "model": chosen.name, "limit": k}
        frame = asker.named(library()[name], parameters | ({} if depth is None else {"k": depth}))
        frame.insert(0, "word", chosen.find(word))
        frame.insert(1, "rank", range(1, len(frame) + 1))
        return frame

    def relate_on(
        self, backend: str, targets: Iterable[str], neighbours: Iterable[str]
    ) -> pd.DataFrame:
        """What `relate` gives for two columns of words, computed on a back end."""
        import pandas as pd

        from wordkin.cypher.library import library

        asker = self._asker(backend, needs_store=False)
        given = pd.DataFrame({"target": list(targets), "neighbour": list(neighbours)}, dtype="str")
        keys = given.map(wordnet_key).astype("str")
        pairs = keys.drop_duplicates().to_dict("records") or [{"target": "", "neighbour": ""}]
        found = pd.concat(
            asker.named(library()["relate_pairs"], {"pairs": pairs[at : at + PAIRS_AT_ONCE]})
            for at in range(0, len(pairs), PAIRS_AT_ONCE)
        )
        return keys.merge(found, how="left").assign(**given)

    def scored_pairs_on(self, backend: str, model: str, k: int) -> pd.DataFrame:
        """All of a model's pairs at rank ≤ k, scored on a back end where the wordnet has both."""
        import pyarrow.compute as pc

        from wordkin.cypher.library import library

        asker = self._asker(backend, needs_store=True)
        table = self.model(model, asker.store).neighbours().filter(pc.field("rank") <= k)
        pairs = table.to_pandas().rename(columns={"word": "target"}).drop(columns="score")
        scored = asker.named(library()["scored_pairs"], {"model": model, "k": k})
        return pairs.astype({"rank": "int64"}).merge(scored, how="left")

    def load_graph(self) -> None:
        """Build the embedded graph now, rather than at the first Cypher query."""
        self.query("RETURN 1")

    def push(
        self,
        models: Iterable[str] | str | None = None,
        *,
        ranks: int = RANKS,
        dense: bool = False,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Load the graph into the Neo4j at `NEO4J_URI`, and list what was done to each part.

        Only what has changed is sent. `replace` lets this store take the place of another.
        """
        import pandas as pd

        from wordkin.graph.push import push
        from wordkin.graph.server import Server

        contents = self._contents(models, ranks, dense)
        return pd.DataFrame(push(contents, Server.from_environment(), replace, self.progress))

    def to_networkx(
        self, models: Iterable[str] | str | None = None, *, ranks: int = RANKS, dense: bool = False
    ) -> nx.MultiDiGraph:
        """The graph of these models, or of the default one, with the taxonomy and any senses.

        Nodes are pairs such as `("Word", "tax")`, and edges have keys such as
        `("NEIGHBOUR", "dep")` or `("HYPERNYM", None)`. The graph is yours to change.
        """
        from wordkin.graph.memory import to_networkx

        return to_networkx(
            self._contents(self.model().name if models is None else models, ranks, dense)
        )

    def _contents(self, models: Iterable[str] | str | None, ranks: int, dense: bool) -> Contents:
        from wordkin.graph.parts import Contents, Scope

        store = self.store
        names = None if models is None else (models,) if isinstance(models, str) else tuple(models)
        return Contents(store, self.taxonomy_or_none(store), Scope(names, ranks, dense))

    def _asker(
        self,
        backend: str | None,
        needs_store: bool,
        timeout: float | None = None,
        max_rows: int | None = None,
        ranks: int = RANKS,
        dense: bool = False,
    ) -> Asker:
        from wordkin.graph.backend import Limits
        from wordkin.graph.questions import Asker

        if (timeout and not 0 < timeout < 1e6) or math.isnan(timeout or 0):
            raise WordkinError(f"--timeout must be from 0 to a million seconds, not {timeout}.")
        if backend == "neo4j" and (dense or ranks != RANKS):
            raise WordkinError("Neo4j holds what was pushed. Give --ranks and --dense to `push`.")
        store = self.store if needs_store or exists(self.folder) else None
        return Asker(
            store or self._no_store,
            lambda: self.taxonomy_or_none(store),
            backend or "embedded",
            ranks,
            dense,
            Limits(timeout or None, max_rows),
            self.progress,
        )

    @cached_property
    def _no_store(self) -> Store:
        """Stands in where a wordnet is all that a question needs."""
        return Store(self.folder, {"models": {}, "tables": {}})
