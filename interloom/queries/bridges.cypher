// The genes that join two modules: those in both, those with an edge into the other, and outsiders that touch both.
// $a (module): One module.
// $b (module): The other.
// $network (network): The network.
MATCH (a:Module {run: $a.run, id: $a.id}) USING INDEX SEEK a:Module(run, id)
MATCH (b:Module {run: $b.run, id: $b.id}) USING INDEX SEEK b:Module(run, id)
UNWIND [[a, true], [b, false]] AS side
WITH side[0] AS module, side[1] AS first
MATCH (module)<-[:IN_MODULE]-(member)
CALL (member) {
  RETURN member AS g, null AS partner
  UNION
  MATCH (member)-[r:INTERACTS|REGULATES]-(g)
  WHERE r.network = $network
  RETURN g, member AS partner
}
WITH g,
  count(CASE WHEN first AND partner IS NULL THEN 1 END) > 0 AS in_a,
  count(CASE WHEN NOT first AND partner IS NULL THEN 1 END) > 0 AS in_b,
  count(CASE WHEN first THEN partner END) AS links_to_a,
  count(CASE WHEN NOT first THEN partner END) AS links_to_b
WHERE (in_a OR links_to_a > 0) AND (in_b OR links_to_b > 0)
RETURN g.id AS gene, g.symbol AS symbol,
  CASE WHEN in_a AND in_b THEN 'both' WHEN in_a THEN 'a' WHEN in_b THEN 'b' ELSE 'neither' END AS member_of,
  links_to_a, links_to_b
ORDER BY member_of = 'both' DESC, links_to_a * links_to_b DESC, gene
