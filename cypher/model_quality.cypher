// A model's mean Wu-Palmer and the share of each relation, over its pairs at rank ≤ k.
// Pairs that the wordnet lacks are left out, and counted.
//
// $model = "dep"
// $k = 1
// Returns pairs (integer), left_out (integer), wu_palmer (real), synonym (real), hyponym (real),
//   hypernym (real), cohyponym (real)
MATCH (a:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (a)-[n:NEIGHBOUR]->(b:Word)
WHERE n.model = $model AND n.rank <= $k
WITH a.lemma AS target, n.rank AS rank, b.lemma AS neighbour
UNWIND [true, false] AS is_target
WITH target, rank, neighbour, is_target, CASE WHEN is_target THEN target ELSE neighbour END AS lemma
MATCH (:Word {lemma: lemma, wordkin: true})-[:SENSE]->(s:Synset)
WITH target, rank, neighbour, is_target, s
MATCH p = (s)-[:HYPERNYM*0..30]->(h:Synset)

// Grouping by ancestor joins the two words' paths. Up or down is null where only one leads.
WITH target, rank, neighbour, h.id AS synset, h.depth AS depth,
     min(CASE WHEN is_target THEN length(p) END) AS up,
     min(CASE WHEN NOT is_target THEN length(p) END) AS down
WITH target, rank, neighbour, count(up) * count(down) AS known,
     max(coalesce(2.0 * depth / (up + down + 2 * depth), 0.0)) AS wu_palmer,
     max(coalesce(1.0 / (1 + up + down), 0.0)) AS inverse_path,
     min(CASE WHEN up <= 1 AND down <= 1 THEN 2 * up + down ELSE 4 END) AS code
WHERE known > 0
WITH count(*) AS pairs, avg(wu_palmer) AS wu_palmer,
     avg(CASE code WHEN 0 THEN 1.0 ELSE 0.0 END) AS synonym,
     avg(CASE code WHEN 1 THEN 1.0 ELSE 0.0 END) AS hyponym,
     avg(CASE code WHEN 2 THEN 1.0 ELSE 0.0 END) AS hypernym,
     avg(CASE code WHEN 3 THEN 1.0 ELSE 0.0 END) AS cohyponym
MATCH (a:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (a)-[n:NEIGHBOUR]->(:Word)
WHERE n.model = $model AND n.rank <= $k
WITH pairs, count(*) AS all_pairs, wu_palmer, synonym, hyponym, hypernym, cohyponym
RETURN pairs, all_pairs - pairs AS left_out, wu_palmer, synonym, hyponym, hypernym, cohyponym
