// The features that two words share, by how much each adds to their cosine.
//
// $word, such as "tax"
// $other, such as "levy"
// $model = "dep"
// $limit = 10
// Returns feature, word_weight (real), other_weight (real), cosine (real)
MATCH (w:Word {lemma: $word})-[mine:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[a:OCCURS_WITH]->(f:Feature)
WHERE a.model = $model
WITH f.name AS feature, a.weight AS word_weight, mine.norm AS norm
MATCH (v:Word {lemma: $other})-[theirs:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (v)-[b:OCCURS_WITH]->(g:Feature)
WHERE b.model = $model AND g.name = feature
RETURN feature, word_weight, b.weight AS other_weight,
       word_weight * b.weight / (norm * theirs.norm) AS cosine
ORDER BY round(cosine, 10) DESC, feature
LIMIT $limit
