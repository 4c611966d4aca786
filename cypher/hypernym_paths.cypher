// Every path from a sense of a word up to a root.
//
// $word, such as "tax"
// Returns synset, steps (integer), path (path)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WITH s, s.id AS synset
MATCH p = (s)-[:HYPERNYM*0..30]->(root:Synset)
WITH synset, root.depth AS depth, length(p) AS steps, nodes(p) AS path
WHERE depth = 1
RETURN synset, steps, path
ORDER BY synset, steps
