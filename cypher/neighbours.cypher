// A word's nearest neighbours, as the model stored them.
//
// $word, such as "tax"
// $model = "dep"
// $k = 10
// Returns word, rank (integer), neighbour, score (real)
MATCH (w:Word {lemma: $word})-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[n:NEIGHBOUR]->(v:Word)
WHERE n.model = $model AND n.rank <= $k
RETURN w.lemma AS word, n.rank AS rank, v.lemma AS neighbour, n.score AS score
ORDER BY rank
