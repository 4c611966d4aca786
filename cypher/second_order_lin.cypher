// Second-order affinities by Lin's measure: word → feature ← word.
// The score is the share of both words’ weight that lies on features they have in common.
//
// $word, such as "tax"
// $model = "dep"
// $limit = 10
// Returns neighbour, score (real), shared (integer)
MATCH (w:Word {lemma: $word})-[mine:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[a:OCCURS_WITH]->(:Feature)<-[b:OCCURS_WITH]-(v:Word)
WHERE a.model = $model AND b.model = $model
WITH v, mine.total AS total, count(*) AS shared,
     sum(a.weight + b.weight) AS overlap
MATCH (v)-[theirs:IN_MODEL]->(m:Model)
WHERE m.name = $model AND v.lemma <> $word AND overlap > 0
WITH v.lemma AS neighbour, v.frequency AS frequency, shared,
     overlap / (total + theirs.total) AS score
RETURN neighbour, score, shared
ORDER BY round(score, 10) DESC, frequency DESC, neighbour
LIMIT $limit
