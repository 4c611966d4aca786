// The clusters of nouns by which a model splits its features into senses.
//
// $model = "adj+senses"
// Returns cluster (integer), words (integer), frequency (integer)
MATCH (w:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (w)-[i:IN_CLUSTER]->(c:Cluster)
WHERE i.model = $model
RETURN c.number AS cluster, count(*) AS words, sum(w.frequency) AS frequency
ORDER BY cluster
