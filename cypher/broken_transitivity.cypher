// Broken transitivity, as in IBM – apple – pear: two of a word’s k nearest are far from each other.
// Neither is among the other’s `far` nearest. The word in the middle often has two
// meanings. The score is the weaker of its two links. Without a word, the whole model is searched.
//
// $word = ""
// $model = "dep"
// $k = 3
// $far = 20
// $limit = 10
// Returns first, word, last, score (real)
MATCH (b:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
WHERE $word = '' OR b.lemma = $word
MATCH (b)-[ba:NEIGHBOUR]->(a:Word)
WHERE ba.model = $model AND ba.rank <= $k
WITH b, a, ba.rank AS rank
MATCH (b)-[bc:NEIGHBOUR]->(c:Word)
WHERE bc.model = $model AND bc.rank <= $k AND bc.rank > rank
WITH a, b, c, bc.score AS score
OPTIONAL MATCH (a)-[ac:NEIGHBOUR]-(c)
WHERE ac.model = $model AND ac.rank <= $far
WITH a.lemma AS first, b.lemma AS word, c.lemma AS last, score, count(ac.rank) AS links
WHERE links = 0
RETURN first, word, last, score
ORDER BY score DESC, word, first, last
LIMIT $limit
