"""The tasks that a model can be fine-tuned on, and their examples. Nothing here needs torch."""
