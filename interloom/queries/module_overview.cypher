// A module's genes, each with its pathways and its fold change.
// $module (module): The module.
// $pathways (run): The collection of pathways.
// $contrast (contrast): The contrast.
MATCH (g:Gene)-[r:IN_MODULE]->(:Module {run: $module.run, id: $module.id})
OPTIONAL MATCH (g)-[e:MEASURED_IN]->(:Contrast {run: $contrast.run, id: $contrast.id})
RETURN r.rank AS rank, g.id AS gene, g.symbol AS symbol, r.seed AS seed, e.log2fc AS log2fc, e.padj AS padj,
       COLLECT { MATCH (g)-[:IN_PATHWAY]->(p:Pathway {run: $pathways}) RETURN p.name ORDER BY p.name } AS pathways
ORDER BY rank, gene
