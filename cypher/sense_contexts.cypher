// The typical contexts of each induced sense of a word.
//
// $word, such as "bank"
// Returns sense (integer), feature, count (integer), weight (real)
MATCH (:Word {lemma: $word, wordkin: true})-[:USED_IN]->(s:InducedSense)
MATCH (s)-[c:TYPICAL_CONTEXT]->(f:Feature)
RETURN s.number AS sense, f.name AS feature, c.count AS count, c.weight AS weight
ORDER BY sense, weight DESC, feature
