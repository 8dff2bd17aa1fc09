// The best-connected genes of a network.
// $network (network): The network.
// $limit (int = 20): How many genes.
CALL () {
  MATCH (g)-[r:INTERACTS {network: $network}]-(partner) USING INDEX SEEK r:INTERACTS(network)
  RETURN g, count(r) AS degree, sum(coalesce(r.weight, 1.0)) AS strength
  UNION ALL
  MATCH (g)-[r:REGULATES {network: $network}]-(partner) USING INDEX SEEK r:REGULATES(network)
  WITH g, partner, max(coalesce(r.weight, 1.0)) AS weight
  RETURN g, count(partner) AS degree, sum(weight) AS strength
}
RETURN g.id AS gene, g.symbol AS symbol, degree, strength
ORDER BY degree DESC, gene
LIMIT $limit
