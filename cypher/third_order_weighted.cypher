// Van der Plas's third order, which model `third` computes in bulk. A word's features are itself,
// counted 1,000, and its neighbours at rank r ≤ 9, counted (10 − r)³. They are weighted by PMI
// and compared by Dice†.
//
// $word, such as "tax"
// $model = "second"
// $limit = 10
// Returns neighbour, score (real)
MATCH (v:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (v)-[n:NEIGHBOUR]->(f:Word)
WHERE n.model = $model AND n.rank <= 9
RETURN 1
