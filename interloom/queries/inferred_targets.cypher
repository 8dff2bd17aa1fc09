// What a gene most likely regulates in an inferred network, and on what evidence.
// $gene (gene): The gene.
// $network (network): A network that "infer" wrote.
// $limit (int = 20): How many targets.
MATCH (:Gene {id: $gene})-[r:REGULATES {network: $network}]->(t:Gene)
WHERE r.combined IS NOT NULL
RETURN t.id AS gene, t.symbol AS symbol, r.combined AS combined, r.prior AS prior, r.granger AS granger,
       r.source_probe AS source_probe, r.target_probe AS target_probe
ORDER BY combined DESC, gene
LIMIT $limit
