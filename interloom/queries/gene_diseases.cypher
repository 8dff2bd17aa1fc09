// The diseases that a gene is associated with.
// $gene (gene): The gene.
MATCH (:Gene {id: $gene})-[r:ASSOCIATED_WITH]->(d:Disease)
RETURN d.name AS disease, d.collection AS collection, r.score AS score
ORDER BY collection, disease
