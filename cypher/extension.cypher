// Thesaurus extension: the synsets that a word's neighbours point to, for a word the wordnet lacks.
// Each neighbour votes, with its score, for its senses and for their direct hypernyms.
//
// $word, such as "tax"
// $model = "dep"
// $k = 10
// $limit = 10
// Returns synset, label, score (real), voters (set)
MATCH (w:Word {lemma: $word})-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[n:NEIGHBOUR]->(v:Word)
WHERE n.model = $model AND n.rank <= $k
MATCH (v)-[:SENSE]->(s:Synset)
WITH s, v.lemma AS voter, n.score AS vote
MATCH (s)-[:HYPERNYM*0..1]->(h:Synset)
WITH DISTINCT h.id AS synset, h.label AS label, h.depth AS depth, voter, vote
WITH synset, label, depth, sum(vote) AS score, collect(voter) AS voters
RETURN synset, label, score, voters
ORDER BY round(score, 10) DESC, depth DESC, synset
LIMIT $limit
