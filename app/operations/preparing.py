"""What comes before counting: find the inputs, parse raw text and see whether there are tags."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import InputError, WordkinError
from wordkin.graph.store import Draft
from wordkin.operations.base import Base, PathLike

if TYPE_CHECKING:
    from wordkin.loaders.inputs import Input
    from wordkin.loaders.options import CountOptions, ReadOptions

# Paths, URLs, folders or globs; spaCy docs; lists of tokens; or a frame of counts.
Inputs = PathLike | Iterable[Any]

TABLE_KINDS = [(".tsv", ".csv"), (".txt",)]


class Preparing(Base):
    def _files(
        self, draft: Draft, inputs: Inputs, contexts: str | None, reading: ReadOptions
    ) -> tuple[list[Path], ReadOptions]:
        """The files that hold the inputs, and how to read them."""
        from wordkin.loaders.files import expand
        from wordkin.loaders.formats import kinds_in_folders
        from wordkin.loaders.objects import write_frame, write_texts
        from wordkin.loaders.options import ReadOptions

        if hasattr(inputs, "iloc") and hasattr(inputs, "columns"):
            if not contexts:
                raise WordkinError("Give a frame of counts a name, as in contexts='mine'.")
            return [write_frame(inputs, draft.scratch)], ReadOptions()
        is_one = _is_path(inputs) or hasattr(inputs, "vocab")
        items = iter([inputs] if is_one else inputs)  # type: ignore[arg-type]
        first = next(items, None)
        if first is None:
            raise InputError("There is nothing to count: the input is empty.")
        if not _is_path(first):
            if contexts:
                raise WordkinError("With `contexts`, the input must be files or a pandas frame.")
            path = write_texts(chain([first], items), draft.scratch)
            return [path], ReadOptions(skip_bad=reading.skip_bad)
        left_out: list[Path] = []
        kinds = TABLE_KINDS if contexts else kinds_in_folders(reading)
        files = expand(chain([first], items), *kinds, left_out=left_out)
        if others := sorted(set(left_out) - set(files), key=str):
            self.progress.note(
                f"Left out {len(others):,} files of another kind, such as {others[0]}."
                " Name them to count them too."
            )
        return files, reading

    def _new_inputs(
        self, draft: Draft, files: list[Path], contexts: str | None, column: str | None, add: bool
    ) -> dict[Path, Input]:
        from wordkin.loaders.inputs import sort_out

        counted = [record for record in draft.manifest["inputs"] if record["contexts"] == contexts]
        column = None if column == "text" else column
        new, repeats = sort_out(files, [r for r in counted if r.get("column") == column])
        repeated = {record["sha256"] for record in repeats}
        if new and not add and (others := [r for r in counted if r["sha256"] not in repeated]):
            raise WordkinError(
                f"The store at {self.folder} holds another corpus ({Path(others[0]['path']).name})."
                " Use --add to add to it, --replace to start anew, or another --store."
            )
        if repeats:
            self.progress.note(f"Skipped {len(repeats):,} files whose text is counted already.")
        for file, record in new.items():
            record |= {"contexts": contexts} | ({"column": column} if column else {})
            if file.parent == draft.scratch:
                record["path"] = file.name
        return new

    def _parse(self, files: list[Path], reading: ReadOptions) -> None:
        from wordkin.loaders.formats import format_of
        from wordkin.loaders.raw import left_to_parse, parse_ahead

        raw = [file for file in files if format_of(file, reading) == "raw"]
        if size := left_to_parse(raw, reading):
            self.progress.note(
                f"Parses are kept in {reading.parses}. If this stops, run it again to go on."
            )
            with self.progress.task(f"Parsing {size:,} characters", size) as advance:
                parse_ahead(raw, reading, advance)

    def _suited_to_tags(
        self, options: CountOptions, files: list[Path], reading: ReadOptions, pos: str | None
    ) -> CountOptions:
        """Without tags, every content word is a target, and frequency tells the stop words."""
        from wordkin.loaders.untagged import has_tags, likely_stop_words

        if has_tags(files, reading):
            return options
        if pos not in (None, "any"):
            raise InputError(
                f"The corpus has no tags that Wordkin knows (UD, Penn, CGN), so --pos {pos} finds"
                " nothing. Use --pos any, or tag raw text with --spacy MODEL."
            )
        self.progress.note("The corpus has no known tags, so all content words are targets.")
        stop_list = options.stop_list
        if stop_list is None and (stop_list := likely_stop_words(files, reading)):
            self.progress.note(
                f"These short, frequent words are taken as stop words: {' '.join(stop_list)}."
                " --stop-list FILE sets your own."
            )
        return replace(options, pos="any", stop_list=stop_list)


def _is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike) or hasattr(item, "protocol")
