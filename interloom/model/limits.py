"""Sizes past which input is refused. Each lies well above what real studies bring."""

MAX_FILE_BYTES = 4 * 2**30
"""A file after decompression."""

MAX_LINE_BYTES = 16 * 2**20

MAX_GENES = 1_000_000
"""Genes in one network."""

MAX_EDGES = 30_000_000
"""Distinct edges in one network; all of human STRING has 7 million."""

MAX_KEY_LENGTH = 1_000
"""Characters in an id or a name. Neo4j cannot index a value above about 8 kB."""

MAX_REQUEST_BYTES = 16 * 2**20
"""The body of an HTTP request other than an upload."""

MAX_BACKUP_BYTES = 32 * 2**30
"""A backup after decompression; all of human STRING takes under 1 GB."""
