// Hubs: the words that turn up in the most lists of k neighbours. The average word is in k lists.
//
// $model = "dep"
// $k = 10
// $limit = 10
// Returns word, lists (integer), mean_rank (real), frequency (integer)
MATCH (v:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
MATCH (v)<-[n:NEIGHBOUR]-(:Word)
WHERE n.model = $model AND n.rank <= $k
RETURN v.lemma AS word, count(*) AS lists, avg(n.rank) AS mean_rank, v.frequency AS frequency
ORDER BY lists DESC, frequency DESC, word
LIMIT $limit
