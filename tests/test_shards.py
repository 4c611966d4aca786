"""However counts are cut up, spilled and merged, their sum is the same."""

import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from wordkin import Thesaurus
from wordkin.loaders import shards
from wordkin.loaders.counts import Counts
from wordkin.loaders.shards import Shard, Tally

from helpers import topical_corpus

names = st.text("abé", min_size=1, max_size=2)
tables = st.lists(st.tuples(names, names, st.integers(1, 2**33)), min_size=1, max_size=25)


@given(st.lists(tables, min_size=1, max_size=8), st.sampled_from([0, 900, 10**6]))
def test_a_tally_is_the_sum_of_its_shards(parts, memory):
    cells, totals = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        tally = Tally(Path(scratch), memory)
        for rows in parts:
            tally.add("all", Shard.of(Counts.from_columns(*zip(*rows, strict=True))))
            for word, feature, count in rows:
                cells[word, feature] += count
                totals[word] += count
        assert memory or any(Path(scratch).iterdir())
        merged = tally.pop("all").counts()
    assert merged.to_dict() == cells
    order = sorted(totals.items(), key=lambda item: (-item[1], item[0]))
    assert list(zip(merged.words.to_pylist(), merged.word_totals, strict=True)) == order


def test_counting_in_steps_on_disk_gives_the_same_tables(tmp_path, monkeypatch):
    files = [tmp_path / f"{seed}.conllu" for seed in range(3)]
    for seed, file in enumerate(files):
        file.write_text(topical_corpus(300, seed))
    at_once, in_steps = Thesaurus("one", wordnet="none"), Thesaurus("two", wordnet="none")
    at_once.count(files)
    monkeypatch.setattr(shards, "BLOCK_CELLS", 50)
    for file in reversed(files):
        in_steps.count(file, memory=0)
    tables = [name for name in at_once.store.manifest["tables"] if name.startswith("counts/")]
    assert len(tables) >= 12
    for name in tables:
        assert in_steps.store.table(name).equals(at_once.store.table(name))
