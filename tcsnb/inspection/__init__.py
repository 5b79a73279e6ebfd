"""What a model attends to, and how it lays events out."""
