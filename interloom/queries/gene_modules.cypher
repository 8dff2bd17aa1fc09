// The modules and communities that hold a gene.
// $gene (gene): The gene.
MATCH (:Gene {id: $gene})-[r:IN_MODULE]->(m:Module)
RETURN m.run AS run, m.name AS module, m.network AS network, r.seed AS seed, r.rank AS rank
ORDER BY run, module
