// The diseases least separated from one disease.
// $disease (disease): The disease.
// $run (run): The separation run.
// $limit (int = 20): How many.
MATCH (:Disease {run: $disease.run, id: $disease.id})-[r:SEPARATION {run: $run}]-(d:Disease)
RETURN d.name AS disease, r.separation AS separation, r.distance_z AS distance_z, r.shared AS shared
ORDER BY separation, disease LIMIT $limit
