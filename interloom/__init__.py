"""Network biology on Neo4j."""
