// The depth of each sense of a word: the number of synsets on its longest path to a root.
// The first row gives the word's specificity.
//
// $word, such as "tax"
// Returns synset, label, depth (integer)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WITH s, s.id AS synset, s.label AS label
MATCH p = (s)-[:HYPERNYM*0..30]->(h:Synset)
WITH synset, label, h.id AS ancestor, max(length(p)) AS steps
RETURN synset, label, max(steps) + 1 AS depth
ORDER BY depth, synset
