"""Pairs that are each other's nearest neighbour, though the wordnet does not relate them.

They are worth a lexicographer's look. Run `wordkin demo` or `wordkin run CORPUS` first.
"""

from wordkin import Thesaurus

MUTUAL = """
MATCH (a:Word)-[there:NEIGHBOUR {model: $model, rank: 1}]->(b:Word)
MATCH (b)-[:NEIGHBOUR {model: $model, rank: 1}]->(a)
WHERE a.lemma < b.lemma
RETURN a.lemma AS word, b.lemma AS other ORDER BY there.score DESC
"""

thesaurus = Thesaurus()
pairs = thesaurus.relate(pairs=thesaurus.query(MUTUAL, {"model": "best"}))
for pair in pairs[pairs.relation == "none"].head(10).itertuples():
    contexts = thesaurus.explain(pair.target, pair.neighbour).feature.head(3)
    print(f"{pair.target} ~ {pair.neighbour}: {', '.join(contexts)}")
