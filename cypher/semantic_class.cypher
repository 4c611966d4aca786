// A word's semantic classes: its ancestors at a depth, each with a vote from every sense below it.
// Depth 2 is Heylen's "highest ancestor but one".
//
// $word, such as "tax"
// $depth = 2
// Returns synset, label, votes (integer)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)-[:HYPERNYM*0..30]->(h:Synset)
WHERE h.depth = $depth
RETURN h.id AS synset, h.label AS label, count(DISTINCT s.id) AS votes
ORDER BY votes DESC, label, synset
