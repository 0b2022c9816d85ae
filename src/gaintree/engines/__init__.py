"""Growing a tree batch by batch, on DuckDB and Spark."""
