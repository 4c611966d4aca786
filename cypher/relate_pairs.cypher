// Wu-Palmer, inverse path and relation for a list of pairs.
// Pairs that the wordnet lacks are left out.
//
// $pairs, such as [{"target": "tax", "neighbour": "levy"}, {"target": "dog", "neighbour": "cat"}]
// Returns target, neighbour, wu_palmer (real), inverse_path (real), relation
UNWIND $pairs AS pair
WITH pair.target AS target, pair.neighbour AS neighbour
UNWIND [true, false] AS is_target
WITH target, neighbour, is_target, CASE WHEN is_target THEN target ELSE neighbour END AS lemma
MATCH (:Word {lemma: lemma, wordkin: true})-[:SENSE]->(s:Synset)
WITH target, neighbour, is_target, s
MATCH p = (s)-[:HYPERNYM*0..30]->(h:Synset)

// Grouping by ancestor joins the two words' paths. Up or down is null where only one leads.
WITH target, neighbour, h.id AS synset, h.depth AS depth,
     min(CASE WHEN is_target THEN length(p) END) AS up,
     min(CASE WHEN NOT is_target THEN length(p) END) AS down
WITH target, neighbour, count(up) * count(down) AS known,
     max(coalesce(2.0 * depth / (up + down + 2 * depth), 0.0)) AS wu_palmer,
     max(coalesce(1.0 / (1 + up + down), 0.0)) AS inverse_path,
     min(CASE WHEN up <= 1 AND down <= 1 THEN 2 * up + down ELSE 4 END) AS code
WHERE known > 0
RETURN target, neighbour, wu_palmer, inverse_path,
       CASE code WHEN 0 THEN 'synonym' WHEN 1 THEN 'hyponym' WHEN 2 THEN 'hypernym'
                 WHEN 3 THEN 'cohyponym' ELSE 'none' END AS relation
ORDER BY target, neighbour
