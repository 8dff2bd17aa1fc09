// The paths of fewest steps between two genes, by their length: the sum of 1 / weight.
// $source (gene): One gene.
// $target (gene): The other.
// $network (network): The network.
// $limit (int = 20): How many paths.
MATCH (a:Gene {id: $source}) USING INDEX SEEK a:Gene(id)
MATCH (b:Gene {id: $target}) USING INDEX SEEK b:Gene(id)
MATCH path = allShortestPaths((a)-[:INTERACTS|REGULATES*0..]-(b))
WHERE all(r IN relationships(path) WHERE r.network = $network)
WITH [g IN nodes(path) | g.id] AS genes, [g IN nodes(path) | coalesce(g.symbol, g.id)] AS symbols,
  reduce(sum = 0.0, r IN relationships(path) | sum + 1.0 / coalesce(r.weight, 1.0)) AS length
RETURN genes, symbols, size(genes) - 1 AS steps, min(length) AS length
ORDER BY length, genes
LIMIT $limit
