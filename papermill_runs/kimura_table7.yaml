extend: kimura_common
title: TAPT on the top half by TF-IDF, with time words
description: >-
  Table 7 of Kimura et al. (2021). As its Table 6, but words about time are not stop words.

steps:
  tapt:
    notebook: 02_tapt
    parameters: {masking: tfidf_top_half, learning_rate: 3e-5}
    sweep:
      stop_words: [sklearn_less_time]
      mask_rate: [0.15, 0.3, 0.45, 0.6]
  adapted: {notebook: 04_finetuning, parameters: {model: {each: tapt}}}
  table7: {notebook: 09_paper_tables, parameters: {table: kimura_table7}}

profiles:
  laptop:
    description: The baseline alone, without cross-validation.
    only: [baseline, table7]
  smoke:
    steps:
      tapt: {sweep: {mask_rate: [0.45]}}
