// The groups of genes that are co-expressed beyond random sets, strongest first.
// $run (run): A run of coexpress with --module or --modules.
MATCH (m)-[r:COEXPRESSED_IN {run: $run, functional: true}]->(:Network) USING INDEX SEEK r:COEXPRESSED_IN(run)
RETURN m.run AS run, m.id AS module, m.name AS name, r.measured AS measured, r.correlation AS correlation,
  r.z AS z, r.padj AS padj
ORDER BY z DESC, module
