"""From a corpus to (event, dimension, value) tuples.

For one text, the stages are `sentences.split_sentences`, `rules.possible_labels`,
`parsing.find_arguments`, `rules.label_argument` and `events.make_tuples`.
`pipeline.mine` runs them over a corpus.
"""
