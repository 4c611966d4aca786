"""Count corpora and tables into the store."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import InputError, WordkinError
from wordkin.graph.store import Draft, edit
from wordkin.operations.base import PathLike, checked_name
from wordkin.operations.preparing import Inputs as Inputs
from wordkin.operations.preparing import Preparing

if TYPE_CHECKING:
    from wordkin.loaders.corpus import Summary
    from wordkin.loaders.examples import Examples
    from wordkin.loaders.inputs import Input
    from wordkin.loaders.options import CountOptions, ReadOptions
    from wordkin.loaders.shards import Tally

Words = PathLike | Iterable[str]

MEMORY_MB = 1_500


class Counting(Preparing):
    def count(self, inputs: Inputs, **options: Any) -> None:
        """Add a corpus to the store's counts. Nothing is counted twice.

        `inputs` are files, URLs, folders or globs; or spaCy docs; or sentences as lists of tokens.
        With `contexts`, a name to keep them under, they are word/feature/count tables or a frame.

        What to count is fixed for a store: `pos`, `window`, `stop_list` and `phrases` (each a file
        or words). `examples=False` keeps sentences out of the store, now and from now on.

        How to read: `encoding`, `skip_bad`, `input_format`, `columns` (of vertical text); and for
        raw text `spacy` (a model), `text_column` and `parses` (the folder that keeps them).

        `memory` is the MB of counts to hold before they spill to disk. `replace` empties the
        store first.
        """
        with edit(self.folder) as draft:
            self._count(draft, inputs, **options)
            self._settle_taxonomy(draft)

    def _count(
        self,
        draft: Draft,
        inputs: Inputs,
        *,
        contexts: str | None = None,
        pos: str | None = None,
        window: int | None = None,
        stop_list: Words | None = None,
        phrases: Words | None = None,
        examples: bool | None = None,
        encoding: str = "utf-8",
        skip_bad: bool = False,
        input_format: str | None = None,
        columns: str | Iterable[str] | None = None,
        spacy: PathLike | None = None,
        text_column: str | None = None,
        parses: PathLike | None = None,
        memory: int = MEMORY_MB,
        replace: bool = False,
        add: bool = True,
    ) -> None:
        from wordkin.loaders.files import checked_encoding
        from wordkin.loaders.options import ReadOptions
        from wordkin.loaders.shards import Tally

        if replace or draft.manifest.get("is_demo"):
            draft.clear()
        names = columns.split(",") if isinstance(columns, str) else columns or ()
        reading = ReadOptions(
            checked_encoding(encoding),
            skip_bad,
            input_format,
            tuple(name.strip() for name in names),
            None if spacy is None else str(spacy),
            text_column,
            Path(parses or f"{self.folder.resolve()}-parses").expanduser().absolute(),
        )
        files, reading = self._files(draft, inputs, contexts, reading)
        new = self._new_inputs(draft, files, contexts, text_column, add)
        tally = Tally(draft.scratch, memory << 20)
        if contexts:
            self._count_tables(draft, new, tally, checked_name(contexts), reading.encoding)
        else:
            given = {"pos": pos, "window": window, "examples": examples}
            lists = {"stop_list": stop_list, "phrases": phrases}
            words = {k: self._words(v, encoding) for k, v in lists.items() if v is not None}
            self._count_corpus(draft, new, tally, reading, given | words)
        draft.manifest["inputs"] += new.values()

    def _count_corpus(
        self,
        draft: Draft,
        new: dict[Path, Input],
        tally: Tally,
        reading: ReadOptions,
        given: dict[str, Any],
    ) -> None:
        from wordkin.loaders.options import CountOptions

        if any(record["contexts"] in _corpus_contexts() for record in draft.manifest["inputs"]):
            raise WordkinError(
                "A table in this store has the name of a corpus's contexts. Use another --store."
            )
        stored = draft.manifest["corpus"]
        options = CountOptions.settled(stored, given)
        if reading.spacy and not self.scheduler:  # a cluster's workers parse their own files
            self._parse(list(new), reading)
        if not stored:
            options = self._suited_to_tags(options, list(new), reading, given["pos"])
        draft.manifest["corpus"] = asdict(options)
        summary = self._read_corpus(new, tally, options, reading)
        for remark, times in summary.remarks.items():
            self.progress.note(f"{times:,} {remark}.")
        for file, record in new.items():
            record["tokens"] = summary.tokens[file]
        self._save(draft, tally)
        if "forms" not in draft.manifest["contexts"]:
            raise InputError(
                f"The input has no words of the target part of speech ({options.pos})."
            )
        if "dep" not in draft.manifest["contexts"]:
            self.progress.note(
                "The corpus has no heads with labels that Wordkin knows, so it gives window models"
                " (bow1, bow2) and no `dep`."
            )
        _save_examples(draft, summary.examples if options.examples else None)

    def _read_corpus(
        self, new: dict[Path, Input], tally: Tally, options: CountOptions, reading: ReadOptions
    ) -> Summary:
        from wordkin.loaders.corpus import count_files

        size = sum(record["bytes"] for record in new.values())
        with self.progress.task("Counting contexts", size) as advance:
            if self.scheduler:
                from wordkin.loaders.cluster import count_on_cluster

                work = list(new), tally, options, reading
                return count_on_cluster(self.scheduler, *work, advance=advance)
            return count_files(list(new), tally, options, reading, advance=advance)

    def _count_tables(
        self, draft: Draft, files: Iterable[Path], tally: Tally, name: str, encoding: str
    ) -> None:
        from wordkin.loaders.count_table import read_count_table
        from wordkin.loaders.shards import Shard
        from wordkin.models.build import DERIVED

        is_taken = name in _corpus_contexts() and draft.manifest["corpus"]
        if name in DERIVED or name == "forms" or is_taken:
            raise WordkinError(f"The contexts {name!r} come from a corpus. Choose another name.")
        with self.progress.task("Reading the counts"):
            for file in files:
                for counts in read_count_table(file, encoding):
                    tally.add(name, Shard.of(counts))
        self._save(draft, tally)
        if name not in draft.manifest["contexts"]:
            raise InputError("The input has no counts.")

    def _save(self, draft: Draft, tally: Tally) -> None:
        from wordkin.graph.counts import count_blocks, save_counts
        from wordkin.loaders.shards import Shard

        with self.progress.task("Merging the counts", len(tally.names)) as advance:
            for name in tally.names:
                if name in draft.manifest["contexts"]:
                    for shard in Shard.of_blocks(count_blocks(draft, name)):
                        tally.add(name, shard)
                merged = tally.pop(name)
                if len(merged.words):
                    save_counts(draft, name, merged)
                advance(1)


def _corpus_contexts() -> Iterable[str]:
    from wordkin.loaders.contexts import CONTEXTS

    return CONTEXTS


def _save_examples(draft: Draft, new: Examples | None) -> None:
    """Choose among the store's examples and the new ones; or with None, drop them all."""
    from wordkin.graph.examples import TABLE, save_examples
    from wordkin.loaders.examples import Examples

    if new is None:
        draft.remove(TABLE)
    elif new.parts and "dep" in draft.manifest["contexts"]:
        old = Examples.of_table(draft.table(TABLE)) if draft.has(TABLE) else Examples()
        save_examples(draft, (old + new).sample())
