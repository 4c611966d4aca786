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
WITH count(DISTINCT v.lemma) AS words, sum(coalesce((10.0 - n.rank) ^ 3, 0.0)) AS near_total
UNWIND [1000 * words + near_total] AS grand_total

// Each word's counts, and their total.
MATCH (v:Word)-[:IN_MODEL]->(:Model {name: $model, wordkin: true})
OPTIONAL MATCH (v)-[n:NEIGHBOUR]->(f:Word)
WHERE n.model = $model AND n.rank <= 9
WITH grand_total, v.lemma AS word, coalesce(f.lemma, v.lemma) AS feature,
     coalesce((10.0 - n.rank) ^ 3, 0.0) AS times
WITH grand_total, word, sum(times) AS near, collect({feature: feature, times: times}) AS cells
UNWIND cells + [{feature: word, times: 1000.0}] AS cell
WITH grand_total, word, near, cell.feature AS feature, cell.times AS times
WHERE times > 0

// Each feature's total, and the words that have it. Dice† is blind to the base of the logarithm.
WITH feature, grand_total, sum(times) AS column_total,
     max(CASE WHEN word = $word THEN times / (1000 + near) ELSE 0.0 END) AS own_share,
     collect({word: word, share: times / (1000 + near)}) AS holders
UNWIND [{scale: grand_total / column_total, own_share: own_share}] AS totals
UNWIND holders AS holder
WITH holder.word AS word, holder.share * totals.scale AS ratio,
     totals.own_share * totals.scale AS own
WHERE ratio > 1
WITH word, sum(log10(ratio)) AS total,
     sum(log10(CASE WHEN own < 1 THEN 1.0 WHEN own < ratio THEN own ELSE ratio END)) AS overlap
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
