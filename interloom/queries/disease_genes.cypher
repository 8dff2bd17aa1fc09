// A disease's genes.
// $disease (disease): The disease.
MATCH (g:Gene)-[r:ASSOCIATED_WITH]->(:Disease {run: $disease.run, id: $disease.id})
RETURN g.id AS gene, g.symbol AS symbol, r.score AS score
ORDER BY coalesce(score, 0) DESC, gene
