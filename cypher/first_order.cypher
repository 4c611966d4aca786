// First-order affinities: the contexts that are most typical of a word.
//
// $word, such as "tax"
// $model = "dep"
// $limit = 10
// Returns feature, count (integer), weight (real)
MATCH (w:Word {lemma: $word})-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[o:OCCURS_WITH]->(f:Feature)
WHERE o.model = $model
RETURN f.name AS feature, o.count AS count, o.weight AS weight
ORDER BY weight DESC, feature
LIMIT $limit
