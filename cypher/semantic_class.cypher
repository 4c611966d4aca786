// A word's semantic classes: its ancestors at a depth, each with a vote from every sense below it.
// Depth 2 is Heylen's "highest ancestor but one".
//
// $word, such as "tax"
// $depth = 2
// Returns synset, label, votes (integer)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WITH s
MATCH (s)-[:HYPERNYM*0..30]->(h:Synset)
WITH h.id AS synset, h.label AS label, h.depth AS depth, count(DISTINCT s.id) AS votes
WHERE depth = $depth
RETURN synset, label, votes
ORDER BY votes DESC, label, synset
