// A module's genes: the seeds, then the added genes by rank.
// $module (module): The module.
MATCH (g:Gene)-[r:IN_MODULE]->(:Module {run: $module.run, id: $module.id})
RETURN r.rank AS rank, g.id AS gene, g.symbol AS symbol, r.seed AS seed, r.score AS score, r.stability AS stability
ORDER BY rank, gene
