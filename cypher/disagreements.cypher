// Where two models disagree: the most frequent words whose k neighbours overlap least.
//
// $model = "dep"
// $other_model = "bow1"
// $k = 10
// $limit = 10
// Returns word, frequency (integer), shared (integer), nearest, other_nearest
MATCH (w:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[:IN_MODEL]->(:Model {name: $other_model, wordkin: true})
MATCH (w)-[n:NEIGHBOUR]->(v:Word)
WHERE (n.model = $model OR n.model = $other_model) AND n.rank <= $k
WITH w.lemma AS word, w.frequency AS frequency, v.lemma AS neighbour,
     min(CASE WHEN n.model = $model THEN n.rank END) AS rank,
     min(CASE WHEN n.model = $other_model THEN n.rank END) AS other_rank
WITH word, frequency, count(rank + other_rank) AS shared,
     min(CASE WHEN rank = 1 THEN neighbour END) AS nearest,
     min(CASE WHEN other_rank = 1 THEN neighbour END) AS other_nearest
WHERE nearest IS NOT NULL AND other_nearest IS NOT NULL
RETURN word, frequency, shared, nearest, other_nearest
ORDER BY shared, frequency DESC, word
LIMIT $limit
