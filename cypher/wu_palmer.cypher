// Wu-Palmer similarity: the most that 2·depth(h) / (up + down + 2·depth(h)) reaches over the
// ancestors h that two words share, where up and down are their shortest ways to h.
//
// $word, such as "tax"
// $other, such as "levy"
// Returns wu_palmer (real)
MATCH (w:Word {lemma: $word, wordkin: true})
WITH w
MATCH p = (w)-[:SENSE|HYPERNYM*1..30]->(h:Synset)
WITH h.id AS synset, h.depth AS depth, min(length(p)) AS to_word
MATCH (v:Word {lemma: $other, wordkin: true})
WITH synset, depth, to_word, v
MATCH q = (v)-[:SENSE|HYPERNYM*1..30]->(g:Synset)
WITH synset, depth, to_word, g.id AS ancestor, min(length(q)) AS to_other
// The first step of each path, from the word to its sense, does not count.
RETURN max(CASE WHEN ancestor = synset THEN 2.0 * depth / (to_word + to_other - 2 + 2 * depth)
           ELSE 0.0 END) AS wu_palmer
