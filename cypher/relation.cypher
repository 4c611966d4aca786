// What the other word is to the word: synonym, hyponym, hypernym, cohyponym or none.
// Only one step counts, and a pair gets the first of these labels that holds.
//
// $word, such as "tax"
// $other, such as "levy"
// Returns relation
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WITH s
MATCH p = (s)-[:HYPERNYM*0..1]->(h:Synset)
WITH h.id AS synset, min(length(p)) AS up
MATCH (:Word {lemma: $other, wordkin: true})-[:SENSE]->(t:Synset)
WITH synset, up, t
MATCH q = (t)-[:HYPERNYM*0..1]->(g:Synset)
WITH synset, up, g.id AS ancestor, min(length(q)) AS down
WITH min(CASE WHEN ancestor = synset THEN 2 * up + down ELSE 4 END) AS code
RETURN CASE code WHEN 0 THEN 'synonym' WHEN 1 THEN 'hyponym' WHEN 2 THEN 'hypernym'
                 WHEN 3 THEN 'cohyponym' ELSE 'none' END AS relation
