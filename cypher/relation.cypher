// What the other word is to the word: synonym, hyponym, hypernym, cohyponym or none.
// Only one step counts, and a pair gets the first of these labels that holds.
//
// $word, such as "tax"
// $other, such as "levy"
// Returns relation
MATCH p = (:Word {lemma: $word, wordkin: true})-[:SENSE]->(:Synset)-[:HYPERNYM*0..1]->(h:Synset)
WITH h.id AS synset, min(length(p)) - 1 AS up
MATCH q = (:Word {lemma: $other, wordkin: true})-[:SENSE]->(:Synset)-[:HYPERNYM*0..1]->(g:Synset)
WITH synset, up, g.id AS ancestor, min(length(q)) - 1 AS down
WITH min(CASE WHEN ancestor = synset THEN 2 * up + down ELSE 4 END) AS code
RETURN CASE code WHEN 0 THEN 'synonym' WHEN 1 THEN 'hyponym' WHEN 2 THEN 'hypernym'
                 WHEN 3 THEN 'cohyponym' ELSE 'none' END AS relation
