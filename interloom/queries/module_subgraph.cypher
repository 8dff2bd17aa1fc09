// The edges among a module's genes, in the network it was found in.
// $module (module): The module.
MATCH (m:Module {run: $module.run, id: $module.id}) USING INDEX SEEK m:Module(run, id)
MATCH (m)<-[:IN_MODULE]-(a)
CALL (m, a) {
  MATCH (a)-[r:INTERACTS|REGULATES]->(b)
  WHERE r.network = m.network AND EXISTS { (b)-[:IN_MODULE]->(m) }
  RETURN r, b
}
RETURN a.id AS source, b.id AS target, a.symbol AS source_symbol, b.symbol AS target_symbol, r.weight AS weight
ORDER BY source, target
