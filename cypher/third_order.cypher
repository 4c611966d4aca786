// Third-order affinities: word → neighbour ← word, with the neighbours that they share.
// The score is the number of shared neighbours, out of k.
//
// $word, such as "tax"
// $model = "dep"
// $k = 10
// $limit = 10
// Returns neighbour, score (real), shared (set)
MATCH (:Word {lemma: $word, wordkin: true})-[a:NEIGHBOUR]->(n:Word)<-[b:NEIGHBOUR]-(v:Word)
// With the filter on the pattern itself, Ladybug would scan every edge.
WITH a, n, b, v
WHERE a.model = $model AND a.rank <= $k AND b.model = $model AND b.rank <= $k AND v.lemma <> $word
WITH v.lemma AS neighbour, v.frequency AS frequency, collect(n.lemma) AS shared
MATCH (:Model {name: $model, wordkin: true})
RETURN neighbour, 1.0 * size(shared) / $k AS score, shared
ORDER BY score DESC, frequency DESC, neighbour
LIMIT $limit
