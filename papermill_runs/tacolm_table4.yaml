format_version: 1
title: TacoLM on MC-TACO
description: >-
  Table 4 of Zhou et al. (2020): exact match by category. For both models, each answer opens with
  TacoLM's tokens for the value that it names.

parameters:
  model: google-bert/bert-base-uncased
  train_data: mctaco/dev
  test_data: mctaco/test
  answer_form: augmented
  new_pooler: true  # a TacoLM has none, so BERT starts without its own
  max_length: 128
  epochs: 3
  batch_size: 32
  learning_rate: 2e-5
  adam_epsilon: 1e-6
  bias_correction: false

steps:
  extract: {same_as: tacolm_table1}
  train_tacolm: {same_as: tacolm_table1}

  bert:
    notebook: 04_finetuning
    label: BERT
    parameters: {keep_model: false}
    sweep: {seed: [42, 43, 44, 45, 46]}
  tacolm:
    notebook: 04_finetuning
    label: TacoLM
    parameters: {model: {run: train_tacolm}, model_epoch: 2, keep_model: false}
    sweep: {seed: [42, 43, 44, 45, 46]}

  table4: {notebook: 09_paper_tables, parameters: {table: tacolm_table4}}

columns:
  - {metric: by_category.Event Duration.em, label: Duration, percent: true}
  - {metric: by_category.Event Ordering.em, label: Ordering, percent: true}
  - {metric: by_category.Stationarity.em, label: Stationarity, percent: true}
  - {metric: by_category.Frequency.em, label: Frequency, percent: true}
  - {metric: by_category.Typical Time.em, label: Typical time, percent: true}
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}

profiles:
  laptop:
    description: >-
      The shipped TacoLM stands in for the paper's pretraining, and there is one seed.
    only: [bert, tacolm, table4]
    steps:
      bert: {parameters: {seed: 42}}
      tacolm: {parameters: {model: shipped, model_epoch: null, seed: 42}}
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      corpus: sample
      exclude: []
      model: google/bert_uncased_L-2_H-128_A-2
      train_data: sample/dev
      test_data: sample/test
      epochs: 1
    steps:
      bert: {parameters: {seed: 42}}
      tacolm: {parameters: {seed: 42, model_epoch: 1}}
