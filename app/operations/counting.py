"""Count corpora and tables into the store."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.core.errors import InputError, WordkinError
from wordkin.graph.store import Draft, edit
from wordkin.operations.base import Base, PathLike, checked_name

if TYPE_CHECKING:
    from wordkin.loaders.inputs import Input
    from wordkin.loaders.options import CountOptions
    from wordkin.loaders.shards import Tally

Inputs = PathLike | Iterable[PathLike]
TABLE_KINDS = (".tsv", ".csv", ".txt")
MEMORY_MB = 1_500


class Counting(Base):
    def count(self, inputs: Inputs, **options: Any) -> None:
        """Add files, folders or globs to the store's counts. No file is counted twice.

        Options: `pos`, `window` and `stop_list` (a file or words), which are fixed for a store;
        `encoding`; `skip_bad`; `memory` (MB of counts to hold before they spill to disk);
        `replace`, to empty the store first; and `contexts`, the name under which to keep the
        inputs if they are word/feature/count tables.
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
        stop_list: PathLike | Iterable[str] | None = None,
        encoding: str = "utf-8",
        skip_bad: bool = False,
        memory: int = MEMORY_MB,
        replace: bool = False,
        add: bool = True,
    ) -> None:
        from wordkin.loaders.corpus import FORMATS, count_files
        from wordkin.loaders.files import expand
        from wordkin.loaders.options import ReadOptions
        from wordkin.loaders.shards import Tally

        if replace or draft.manifest.get("is_demo"):
            draft.clear()
        paths = [inputs] if isinstance(inputs, str | Path) else list(inputs)  # type: ignore[arg-type]
        files = expand(paths, TABLE_KINDS if contexts else FORMATS)
        new = self._new_inputs(draft, files, contexts, add)
        tally = Tally(draft.scratch, memory << 20)
        if contexts:
            self._count_tables(draft, new, tally, checked_name(contexts), encoding)
        else:
            stop_words = None if stop_list is None else self._words(stop_list, encoding)
            options = _settle_options(draft, pos=pos, window=window, stop_list=stop_words)
            size = sum(record["bytes"] for record in new.values())
            with self.progress.task(
                f"Counting {len(new):,} of {len(files):,} files", size
            ) as advance:
                reading = ReadOptions(encoding, skip_bad)
                summary = count_files(list(new), tally, options, reading, advance=advance)
            for remark, times in summary.remarks.items():
                self.progress.note(f"{times:,} {remark}.")
            for file, record in new.items():
                record["tokens"] = summary.tokens[file]
        draft.manifest["inputs"] += [record | {"contexts": contexts} for record in new.values()]
        self._save(draft, tally)
        if (contexts or "forms") not in draft.manifest["contexts"]:
            wanted = "counts" if contexts else f"words of the target part of speech ({options.pos})"
            raise InputError(f"The input has no {wanted}.")

    def _new_inputs(
        self, draft: Draft, files: list[Path], contexts: str | None, add: bool
    ) -> dict[Path, Input]:
        from wordkin.loaders.inputs import sort_out

        counted = [record for record in draft.manifest["inputs"] if record["contexts"] == contexts]
        new, repeats = sort_out(files, counted)
        if new and not add and (others := [record for record in counted if record not in repeats]):
            raise WordkinError(
                f"The store at {self.folder} holds another corpus ({Path(others[0]['path']).name})."
                " Use --add to add to it, --replace to start anew, or another --store."
            )
        if repeats:
            self.progress.note(f"Skipped {len(repeats):,} files whose text is counted already.")
        return new

    def _count_tables(
        self, draft: Draft, files: Iterable[Path], tally: Tally, name: str, encoding: str
    ) -> None:
        from wordkin.loaders.contexts import CONTEXTS
        from wordkin.loaders.count_table import read_count_table
        from wordkin.loaders.shards import Shard
        from wordkin.models.build import DERIVED

        if name in DERIVED or name == "forms" or (name in CONTEXTS and draft.manifest["corpus"]):
            raise WordkinError(f"The contexts {name!r} come from a corpus. Choose another name.")
        with self.progress.task("Reading the counts"):
            for file in files:
                for counts in read_count_table(file, encoding):
                    tally.add(name, Shard.of(counts))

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


def _settle_options(draft: Draft, **given: Any) -> CountOptions:
    """The store's options for counting, which the first count sets."""
    from wordkin.loaders.contexts import CONTEXTS
    from wordkin.loaders.options import CountOptions

    if any(record["contexts"] in CONTEXTS for record in draft.manifest["inputs"]):
        raise WordkinError(
            "A table in this store has the name of a corpus's contexts. Use another."
        )
    stored = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in (draft.manifest["corpus"] or {}).items()
    }
    options = replace(CountOptions(**stored), **{k: v for k, v in given.items() if v is not None})  # type: ignore[arg-type]
    if changed := [key for key in stored if stored[key] != getattr(options, key)]:
        raise WordkinError(
            f"The store was counted with another --{changed[0].replace('_', '-')}, and the counts"
            " would not add up. Count everything anew with --replace, or use another --store."
        )
    draft.manifest["corpus"] = asdict(options)
    return options
