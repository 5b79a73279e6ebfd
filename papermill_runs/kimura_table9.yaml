extend: kimura_common
title: TAPT on some of the words over a TF-IDF threshold
description: >-
  Table 9 of Kimura et al. (2021). A random share of the words over the threshold is masked.

steps:
  tapt:
    notebook: 02_tapt
    parameters: {masking: tfidf_threshold, learning_rate: 3e-5}
    sweep:
      stop_words: [nltk, sklearn_less_time]
      tfidf_threshold: [0.35, 0.3, 0.25]
      mask_rate: [0.15, 0.3, 0.45, 0.6]
  adapted: {notebook: 04_finetuning, parameters: {model: {each: tapt}}}
  table9: {notebook: 09_paper_tables, parameters: {table: kimura_table9}}

profiles:
  laptop:
    description: The baseline alone, without cross-validation.
    only: [baseline, table9]
  smoke:
    steps:
      tapt: {sweep: {stop_words: [sklearn_less_time], tfidf_threshold: [0.3], mask_rate: [0.6]}}
