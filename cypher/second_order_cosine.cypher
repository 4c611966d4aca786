// Second-order affinities by cosine: word → feature ← word.
// The score is Σ a·b / (‖a‖·‖b‖), over the weights a and b of the two words.
//
// $word, such as "tax"
// $model = "dep"
// $limit = 10
// Returns neighbour, score (real), shared (integer)
MATCH (w:Word {lemma: $word})-[mine:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[a:OCCURS_WITH]->(:Feature)<-[b:OCCURS_WITH]-(v:Word)
WHERE a.model = $model AND b.model = $model
WITH v, mine.norm AS norm, count(*) AS shared,
     sum(a.weight * b.weight) AS overlap
MATCH (v)-[theirs:IN_MODEL]->(m:Model)
WHERE m.name = $model AND v.lemma <> $word AND overlap > 0
WITH v.lemma AS neighbour, v.frequency AS frequency, shared,
     overlap / (norm * theirs.norm) AS score
RETURN neighbour, score, shared
ORDER BY round(score, 10) DESC, frequency DESC, neighbour
LIMIT $limit
