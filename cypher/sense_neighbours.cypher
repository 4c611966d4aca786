// The nearest neighbours of each induced sense of a word.
//
// $word, such as "bank"
// $k = 10
// Returns sense (integer), rank (integer), neighbour, score (real)
MATCH (:Word {lemma: $word, wordkin: true})-[:USED_IN]->(s:InducedSense)
MATCH (s)-[n:NEAR]->(v:Word)
WHERE n.rank <= $k
RETURN s.number AS sense, n.rank AS rank, v.lemma AS neighbour, n.score AS score
ORDER BY sense, rank
