// Inverse path length: 1 / (1 + the steps from one word up to a shared ancestor and down again).
//
// $word, such as "tax"
// $other, such as "levy"
// Returns inverse_path (real)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WITH s
MATCH p = (s)-[:HYPERNYM*0..30]->(h:Synset)
WITH h.id AS synset, min(length(p)) AS up
MATCH (:Word {lemma: $other, wordkin: true})-[:SENSE]->(t:Synset)
WITH synset, up, t
MATCH q = (t)-[:HYPERNYM*0..30]->(g:Synset)
WITH synset, up, g.id AS ancestor, min(length(q)) AS down
RETURN max(CASE WHEN ancestor = synset THEN 1.0 / (1 + up + down) ELSE 0.0 END) AS inverse_path
