"""Run folders, manifests and atomic writes."""
