// Van der Plas's third order, which model `third` computes in bulk. A word's features are itself,
// counted 1,000, and its neighbours at rank r ≤ 9, counted (10 − r)³. They are weighted by PMI
// and compared by Dice†.
//
// $word, such as "tax"
// $model = "second"
// $limit = 10
// Returns neighbour, score (real)
MATCH (v:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
OPTIONAL MATCH (v)-[n:NEIGHBOUR]->(:Word)
WHERE n.model = $model AND n.rank <= 9
WITH 1000.0 * count(DISTINCT v.lemma) + sum(coalesce((10.0 - n.rank) ^ 3, 0.0)) AS grand_total

// Each word's counts, and their total.
MATCH (v:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
OPTIONAL MATCH (v)-[n:NEIGHBOUR]->(f:Word)
WHERE n.model = $model AND n.rank <= 9
WITH grand_total, v.lemma AS word, coalesce(f.lemma, v.lemma) AS feature,
     coalesce((10.0 - n.rank) ^ 3, 0.0) AS times
WITH grand_total, word, 1000 + sum(times) AS row_total,
     collect({feature: feature, times: times}) AS cells
UNWIND cells + [{feature: word, times: 1000.0}] AS cell
WITH grand_total, word, row_total, cell.feature AS feature, cell.times AS times
WHERE times > 0

// Each feature's total, and the words that have it. Dice† is blind to the base of the logarithm.
WITH feature, grand_total, sum(times) AS column_total,
     max(CASE WHEN word = $word THEN times / row_total ELSE 0.0 END) AS own_share,
     collect({word: word, share: times / row_total}) AS holders
UNWIND holders AS holder
WITH holder.word AS word,
     holder.share * grand_total / column_total AS ratio,
     own_share * grand_total / column_total AS own_ratio
WHERE ratio > 1
WITH word, sum(log10(ratio)) AS total,
     sum(log10(CASE WHEN own_ratio < 1 THEN 1.0 WHEN own_ratio < ratio THEN own_ratio ELSE ratio END))
     AS overlap
WHERE overlap > 0

// The word's overlap with itself is its total.
WITH max(overlap) AS own_total, collect({word: word, total: total, overlap: overlap}) AS candidates
UNWIND candidates AS candidate
WITH candidate.word AS neighbour, 2 * candidate.overlap / (own_total + candidate.total) AS score
MATCH (v:Word {lemma: neighbour, wordkin: true})
WHERE neighbour <> $word
WITH neighbour, score, v.frequency AS frequency
RETURN neighbour, score
ORDER BY round(score, 10) DESC, frequency DESC, neighbour
LIMIT $limit
