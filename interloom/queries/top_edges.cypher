// The edges with the highest value of a property.
// $score (text): The property, such as edge_betweenness, current_flow, heat or weight.
// $network (network): The network.
// $limit (int = 20): How many edges.
CALL () {
  MATCH (a)-[r:INTERACTS {network: $network}]->(b) USING INDEX SEEK r:INTERACTS(network)
  RETURN a, b, r[$score] AS score
  UNION ALL
  MATCH (a)-[r:REGULATES {network: $network}]->(b) USING INDEX SEEK r:REGULATES(network)
  RETURN a, b, r[$score] AS score
}
WITH a, b, score
WHERE score IS NOT NULL
WITH a, b, score
ORDER BY score DESC, a.id, b.id
LIMIT $limit
RETURN a.id AS source, b.id AS target, a.symbol AS source_symbol, b.symbol AS target_symbol, score
