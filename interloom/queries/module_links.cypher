// The pairs of a run's modules or communities that most edges run between.
// $run (run): The run.
// $limit (int = 20): How many pairs.
MATCH (a:Module {run: $run}) USING INDEX SEEK a:Module(run, id)
WHERE a.id IS NOT NULL
MATCH (a)<-[:IN_MODULE]-(g)
WITH g, collect(a) AS modules
CALL (g, modules) {
  MATCH (g)-[r:INTERACTS|REGULATES]->(partner)
  WHERE r.network = modules[0].network
  RETURN partner, coalesce(r.weight, 1.0) AS weight
}
WITH modules, partner, count(*) AS edges, sum(weight) AS weight
WITH partner, collect([modules, edges, weight]) AS arriving
WITH arriving, [(partner)-[:IN_MODULE]->(b) WHERE b.run = $run | b] AS others
UNWIND arriving AS each
WITH each[0] AS modules, others, sum(each[1]) AS edges, sum(each[2]) AS weight
CALL (modules, others) {
  UNWIND modules AS one
  UNWIND others AS other
  WITH CASE WHEN one.id < other.id THEN [one, other] ELSE [other, one] END AS pair
  WHERE one <> other
  RETURN DISTINCT pair[0] AS a, pair[1] AS b
}
RETURN a.name AS a, b.name AS b, sum(edges) AS edges, sum(weight) AS weight
ORDER BY edges DESC, a, b
LIMIT $limit
