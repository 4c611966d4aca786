// Inverse path length: 1 / (1 + the steps from one word up to a shared ancestor and down again).
//
// $word, such as "tax"
// $other, such as "levy"
// Returns inverse_path (real)
MATCH p = (:Word {lemma: $word, wordkin: true})-[:SENSE]->(:Synset)-[:HYPERNYM*0..30]->(h:Synset)
WITH h.id AS synset, min(length(p)) - 1 AS up
MATCH q = (:Word {lemma: $other, wordkin: true})-[:SENSE]->(:Synset)-[:HYPERNYM*0..30]->(g:Synset)
WITH synset, up, g.id AS ancestor, min(length(q)) - 1 AS down
RETURN max(CASE WHEN ancestor = synset THEN 1.0 / (1 + up + down) ELSE 0.0 END) AS inverse_path
