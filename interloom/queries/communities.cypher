// The communities of a run, largest first, each with its best-connected genes.
// $run (run): A run of communities.
// $limit (int = 20): How many communities.
MATCH (m:Module {run: $run}) USING INDEX SEEK m:Module(run, id)
WHERE m.id IS NOT NULL
WITH m ORDER BY m.community LIMIT $limit
CALL (m) {
  MATCH (g:Gene)-[:IN_MODULE]->(m)
  WITH g ORDER BY COUNT { (g)-[r:INTERACTS|REGULATES]-() WHERE r.network = m.network } DESC, g.id LIMIT 5
  RETURN collect(coalesce(g.symbol, g.id)) AS hubs
}
RETURN m.community AS community, m.size AS size, m.density AS density, m.conductance AS conductance,
  m.modularity AS modularity, hubs
ORDER BY community
