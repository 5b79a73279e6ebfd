"""Temporal common sense: how long events take, how often they happen, and when."""

__version__ = "0.1.0"
