// The most frequent words in the same cluster as a word.
//
// $word, such as "tax"
// $model = "adj+senses"
// $limit = 20
// Returns cluster (integer), member, frequency (integer)
MATCH (w:Word {lemma: $word})-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[i:IN_CLUSTER]->(c:Cluster)
WHERE i.model = $model
WITH c
MATCH (c)<-[:IN_CLUSTER]-(v:Word)
RETURN c.number AS cluster, v.lemma AS member, v.frequency AS frequency
ORDER BY frequency DESC, member
LIMIT $limit
