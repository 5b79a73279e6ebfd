extend: kimura_common
title: TAPT on the top half by TF-IDF
description: >-
  Table 6 of Kimura et al. (2021). Only the half of a text's words with the highest TF-IDF can be masked.

steps:
  tapt:
    notebook: 02_tapt
    parameters: {masking: tfidf_top_half, learning_rate: 3e-5}
    sweep:
      stop_words: [nltk, sklearn]
      mask_rate: [0.15, 0.3, 0.45, 0.6]
  adapted: {notebook: 04_finetuning, parameters: {model: {each: tapt}}}
  table6: {notebook: 09_paper_tables, parameters: {table: kimura_table6}}

profiles:
  laptop:
    steps:
      tapt: {sweep: {stop_words: [nltk], mask_rate: [0.45]}}
  smoke:
    steps:
      tapt: {sweep: {stop_words: [sklearn], mask_rate: [0.45]}}
