# A shared Neo4j for Interloom; see docs/deployment.md.
#   export NEO4J_PASSWORD=...   (8 characters or more, without "/")
#   docker compose up --detach --wait
#   export INTERLOOM_DB=bolt://127.0.0.1:7687
services:
  neo4j:
    image: neo4j:2026.08.1-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    volumes:
      - data:/data
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of 8 characters or more}"
      # In a setting's name, "_" stands for "." and "__" for "_".
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_db_query_default__language: CYPHER_5
      NEO4J_db_relationship__grouping__threshold: "1"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_tx__log_fail__on__corrupted__log__files: "false"
      NEO4J_server_memory_heap_max__size: "${INTERLOOM_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: 1g
    healthcheck:
      # The port opens before queries work, so ask one. The password travels in the environment.
      test: ["CMD-SHELL", "NEO4J_USERNAME=neo4j NEO4J_PASSWORD=\"$${NEO4J_AUTH#*/}\" cypher-shell 'RETURN 1'"]
      interval: 10s
      timeout: 20s
      retries: 5
      start_period: 60s

  # "docker compose logs explorer" shows the link, with its token.
  explorer:
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    command: ["serve", "--host", "0.0.0.0", "--port", "8765"]
    ports:
      - "127.0.0.1:8765:8765"
    environment:
      INTERLOOM_DB: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD}"

volumes:
  data:
