extend: kimura_table11
title: The best ensemble and TacoLM, by category
description: >-
  Table 13 of Kimura et al. (2021), whose figures for BERT and TacoLM are those of Zhou et al. (2020).
  Those two rows are the runs of tacolm_table4.

steps:
  extract: {same_as: tacolm_table1}
  train_tacolm: {same_as: tacolm_table1}

  bert:
    notebook: 04_finetuning
    parameters: &augmented {answer_form: augmented, new_pooler: true, folds: null}
    sweep: &five {seed: [42, 43, 44, 45, 46]}
  tacolm:
    notebook: 04_finetuning
    parameters: {<<: *augmented, model: {run: train_tacolm}, model_epoch: 2}
    sweep: *five

  table13: {notebook: 09_paper_tables, parameters: {table: kimura_table13}}

profiles:
  full:
    only: &rows [bert, tacolm, pattern4, table13]
  laptop:
    description: One seed, one epoch of CosmosQA and SWAG, and the shipped TacoLM in place of the paper's.
    only: *rows
    sweep: {seed: [42]}
    steps:
      tacolm: {parameters: {model: shipped, model_epoch: null}}
  smoke:
    only: *rows
    parameters: {corpus: sample, exclude: []}
