// The pathways that an enrich run found, most significant first.
// $run (run): The enrich run.
// $limit (int = 50): How many.
MATCH (s)-[r:ENRICHED_FOR {run: $run}]->(p:Pathway) USING INDEX SEEK r:ENRICHED_FOR(run)
RETURN s.name AS subject, p.name AS pathway, p.run AS collection, r.overlap AS overlap, r.pvalue AS pvalue,
       r.padj AS padj, r.circular AS circular
ORDER BY pvalue, subject, pathway LIMIT $limit
