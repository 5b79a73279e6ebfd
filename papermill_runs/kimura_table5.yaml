extend: kimura_common
title: TAPT with random masks
description: >-
  Table 5 of Kimura et al. (2021). BERT goes on pretraining on MC-TACO's text, and is then fine-tuned.

steps:
  tapt:
    notebook: 02_tapt
    parameters: {masking: random, learning_rate: 3e-5}
    sweep:
      mask_rate: [0.15, 0.3, 0.6]
  adapted: {notebook: 04_finetuning, parameters: {model: {each: tapt}}}
  table5: {notebook: 09_paper_tables, parameters: {table: kimura_table5}}

profiles:
  laptop:
    description: The usual rate of 15% and the baseline, without cross-validation.
    sweep: {seed: [42, 43, 44]}
    steps:
      tapt: {sweep: {mask_rate: [0.15]}}
  smoke:
    sweep: {seed: [42, 43]}
    steps:
      tapt: {parameters: {learning_rate: 3e-5}, sweep: {mask_rate: [0.15]}}
