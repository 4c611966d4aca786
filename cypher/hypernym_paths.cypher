// Every path from a sense of a word up to a root.
//
// $word, such as "tax"
// Returns synset, steps (integer), path (path)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
MATCH p = (s)-[:HYPERNYM*0..30]->(root:Synset)
WHERE root.depth = 1
RETURN s.id AS synset, length(p) AS steps, nodes(p) AS path
ORDER BY synset, steps
