// Wu-Palmer similarity: the most that 2·depth(h) / (up + down + 2·depth(h)) reaches over the
// ancestors h that two words share, where up and down are their shortest ways to h.
//
// $word, such as "tax"
// $other, such as "levy"
// Returns wu_palmer (real)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WITH s
MATCH p = (s)-[:HYPERNYM*0..30]->(h:Synset)
WITH h.id AS synset, h.depth AS depth, min(length(p)) AS up
MATCH (:Word {lemma: $other, wordkin: true})-[:SENSE]->(t:Synset)
WITH synset, depth, up, t
MATCH q = (t)-[:HYPERNYM*0..30]->(g:Synset)
WITH synset, depth, up, g.id AS ancestor, min(length(q)) AS down
RETURN max(CASE WHEN ancestor = synset THEN 2.0 * depth / (up + down + 2 * depth) ELSE 0.0 END)
       AS wu_palmer
