"""Heylen's question: do frequent nouns get better neighbours?

Run `wordkin demo` or `wordkin run CORPUS` first.
"""

from wordkin import Thesaurus
from wordkin.analysis.effects import correlation
from wordkin.analysis.groups import frequency_bands

pairs = Thesaurus().scored_pairs(["dep", "bow1", "bow2"])
print(correlation(pairs, "log_frequency").round(3).to_string(), end="\n\n")

bands = frequency_bands(pairs)
print("The share of nearest neighbours that the wordnet relates to their target:")
print(
    bands.pivot(index="band", columns="model", values="related").loc[bands.band.unique()].round(2)
)
