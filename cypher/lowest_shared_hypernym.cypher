// The lowest hypernym that two words share: the one that gives their Wu-Palmer score.
//
// $word, such as "tax"
// $other, such as "levy"
// Returns synset, label, depth (integer), up (integer), down (integer), wu_palmer (real)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WITH s
MATCH p = (s)-[:HYPERNYM*0..30]->(h:Synset)
WITH h.id AS synset, h.label AS label, h.depth AS depth, min(length(p)) AS up
MATCH (:Word {lemma: $other, wordkin: true})-[:SENSE]->(t:Synset)
WITH synset, label, depth, up, t
MATCH q = (t)-[:HYPERNYM*0..30]->(g:Synset)
WITH synset, label, depth, up, g.id AS ancestor, min(length(q)) AS down
WHERE ancestor = synset
RETURN synset, label, depth, up, down, 2.0 * depth / (up + down + 2 * depth) AS wu_palmer
ORDER BY wu_palmer DESC, synset
LIMIT 1
