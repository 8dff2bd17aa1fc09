// The genes within one or two steps of a gene, strongest link first.
// $gene (gene): The gene.
// $network (network): The network.
// $steps (int = 1): 1 for its partners; 2 for theirs too, with the partners that lead to them.
MATCH (g:Gene {id: $gene}) USING INDEX SEEK g:Gene(id)
CALL (g) {
  MATCH (g)-[r:INTERACTS|REGULATES]-(near)
  WHERE r.network = $network
  RETURN near, 1 AS steps, r.weight AS weight, null AS via
  UNION ALL
  MATCH (g)-[first:INTERACTS|REGULATES]-(partner)
  WHERE $steps > 1 AND first.network = $network
  MATCH (partner)-[second:INTERACTS|REGULATES]-(near)
  WHERE second.network = $network AND near <> g
  RETURN near, 2 AS steps, null AS weight, partner.id AS via
}
WITH near, steps, weight, via ORDER BY via
WITH near, min(steps) AS steps, max(weight) AS weight, collect(DISTINCT via) AS via
RETURN near.id AS gene, near.symbol AS symbol, steps, weight, via
ORDER BY steps, weight DESC, size(via) DESC, gene
