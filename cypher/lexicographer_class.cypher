// The lexicographer files of a word's senses, which are the default classes in Princeton WordNet.
//
// $word, such as "tax"
// Returns lexfile, votes (integer)
MATCH (:Word {lemma: $word, wordkin: true})-[:SENSE]->(s:Synset)
WHERE s.lexfile IS NOT NULL
RETURN s.lexfile AS lexfile, count(*) AS votes
ORDER BY votes DESC, lexfile
