extend: kimura_common
title: TAPT on all words over a TF-IDF threshold
description: >-
  Table 8 of Kimura et al. (2021). Every word over the threshold is masked.

steps:
  tapt:
    notebook: 02_tapt
    parameters: {masking: tfidf_threshold, mask_rate: 1.0, learning_rate: 3e-5}
    sweep:
      stop_words: [nltk, sklearn_less_time]
      tfidf_threshold: [0.35, 0.3, 0.25]
  adapted: {notebook: 04_finetuning, parameters: {model: {each: tapt}}}
  table8: {notebook: 09_paper_tables, parameters: {table: kimura_table8}}

profiles:
  laptop:
    description: The baseline alone, without cross-validation.
    only: [baseline, table8]
  smoke:
    steps:
      tapt: {sweep: {stop_words: [sklearn_less_time], tfidf_threshold: [0.3]}}
