// The communities that hold a disease's genes, those with most of them first.
// $disease (disease): The disease.
// $run (run): A run of communities.
MATCH (:Disease {run: $disease.run, id: $disease.id})<-[:ASSOCIATED_WITH]-(g:Gene)
CALL (g) { MATCH (g)-[:IN_MODULE]->(m) WHERE m.run = $run RETURN m }
WITH m, g ORDER BY g.id
RETURN m.community AS community, m.size AS size, count(g) AS shared, collect(coalesce(g.symbol, g.id)) AS genes
ORDER BY shared DESC, size, community
