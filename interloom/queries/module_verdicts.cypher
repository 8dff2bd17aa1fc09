// The verdict on each module of a run, with the figures behind it.
// $run (run): The module run.
MATCH (m:Module {run: $run}) USING INDEX SEEK m:Module(run, id)
WHERE m.id IS NOT NULL
RETURN m.name AS module, m.verdict AS verdict, m.cluster_padj AS cluster_padj, m.recall AS recall,
       m.recall_degree AS recall_degree, m.recall_rewired AS recall_rewired, m.evidence AS evidence
ORDER BY cluster_padj, module
