"""Parameters, result tables, the cache, workers and the book build. No science."""
