"""The packed encoder, task heads, loading and prediction."""
