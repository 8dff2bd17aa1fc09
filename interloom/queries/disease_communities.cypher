// The communities that hold a disease's genes, those with most of them first.
// $disease (disease): The disease.
// $run (run): A run of communities.
MATCH (:Disease {run: $disease.run, id: $disease.id})<-[:ASSOCIATED_WITH]-(g:Gene)-[:IN_MODULE]->(m:Module {run: $run})
WITH m, g ORDER BY g.id
RETURN m.community AS community, m.size AS size, count(g) AS shared, collect(coalesce(g.symbol, g.id)) AS genes
ORDER BY shared DESC, size, community
