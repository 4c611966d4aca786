// The senses that were induced for a word, each with its share of the uses and its closest synset.
//
// $word, such as "bank"
// Returns sense (integer), share (real), label, synset, synset_label
MATCH (:Word {lemma: $word, wordkin: true})-[:USED_IN]->(s:InducedSense)
OPTIONAL MATCH (s)-[:CLOSEST_TO]->(h:Synset)
RETURN s.number AS sense, s.share AS share, s.label AS label,
       h.id AS synset, h.label AS synset_label
ORDER BY sense
