// Which of a module's genes switch on first, by the time at which each is halfway to its peak.
// $module (module): The module.
// $contrast (contrast): The result of "impulse".
// $padj (float = 0.05): The highest adjusted p-value of a change; 1 takes every gene that rises.
MATCH (:Module {run: $module.run, id: $module.id})<-[:IN_MODULE]-(g:Gene)
MATCH (g)-[r:MEASURED_IN]->(c:Contrast {run: $contrast.run, id: $contrast.id})
WHERE r.half_time IS NOT NULL AND r.log2fc > 0 AND coalesce(r.padj, 1) <= $padj
RETURN g.id AS gene, g.symbol AS symbol, r.half_time AS half_time, c.unit AS unit, r.log2fc AS log2fc, r.t1 AS t1,
       r.t1_se AS t1_se, r.identifiable AS identifiable, r.r2 AS r2, r.padj AS padj
ORDER BY half_time, gene
