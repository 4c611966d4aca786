// A word's neighbours that also have the word among theirs.
//
// $word, such as "tax"
// $model = "dep"
// $k = 10
// Returns neighbour, rank (integer), rank_back (integer), score (real)
MATCH (w:Word {lemma: $word})-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[out:NEIGHBOUR]->(v:Word)
WHERE out.model = $model AND out.rank <= $k
WITH v, out.rank AS rank, out.score AS score
MATCH (v)-[back:NEIGHBOUR]->(u:Word)
WHERE back.model = $model AND back.rank <= $k AND u.lemma = $word
RETURN v.lemma AS neighbour, rank, back.rank AS rank_back, score
ORDER BY rank
