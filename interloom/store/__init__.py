"""Everything that talks to Neo4j: the connection, consistent bulk reads, and the one writer."""
