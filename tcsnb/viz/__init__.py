"""Figures from results. Each function returns its figure and writes nothing."""
