"""What is particular to time: dimensions, labels, distances, soft targets and amounts."""
