"""What meets a query, whatever the ranking: conditions, candidates, NEXI paths, elements and spans."""
