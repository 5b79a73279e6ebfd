"""Task-adaptive pretraining (TAPT): BERT's own two tasks, on the text of the task to come.

`pairs` makes the examples, `masking` gives each word its chance of being masked, `objective` draws
the masks, and `loss` scores the model on them.
"""
