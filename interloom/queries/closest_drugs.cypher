// The drugs whose targets lie closest to a disease.
// $disease (disease): The disease.
// $run (run): The proximity run.
// $limit (int = 20): How many.
MATCH (d)-[r:PROXIMITY {run: $run}]->(:Disease {run: $disease.run, id: $disease.id})
RETURN r.rank AS rank, d.name AS drug, r.distance AS distance, r.z AS z, r.padj AS padj, r.nearest AS nearest
ORDER BY rank LIMIT $limit
