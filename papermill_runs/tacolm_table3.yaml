format_version: 1
title: TacoLM on HiEve
description: >-
  Table 3 of Zhou et al. (2020): how two events are related, as F1 by class on the released test
  pairs.

parameters:
  model: google-bert/bert-base-uncased
  train_data: hieve/released_train
  test_data: hieve/test
  new_pooler: true  # a TacoLM has none, so BERT starts without its own
  max_length: 128
  epochs: 3
  batch_size: 32
  learning_rate: 5e-5
  adam_epsilon: 1e-4
  bias_correction: false

steps:
  extract: {same_as: tacolm_table1}
  train_tacolm: {same_as: tacolm_table1}

  bert:
    notebook: 04_finetuning
    label: BERT
    parameters: {keep_model: false}
    sweep: {seed: [10, 20, 30]}
  tacolm:
    notebook: 04_finetuning
    label: TacoLM
    parameters: {model: {run: train_tacolm}, model_epoch: 2, keep_model: false}
    sweep: {seed: [10, 20, 30]}

  table3: {notebook: 09_paper_tables, parameters: {table: tacolm_table3}}

columns:
  - {metric: by_class.unrelated.f1, label: NoRel, percent: true}
  - {metric: by_class.coreference.f1, label: Coref, percent: true}
  - {metric: by_class.parent_child.f1, label: C-P, percent: true}  # the release's name for it
  - {metric: by_class.child_parent.f1, label: P-C, percent: true}

profiles:
  laptop:
    description: >-
      The shipped TacoLM stands in for the paper's pretraining. One epoch on a quarter of
      the training pairs, and one seed; the test file is whole.
    only: [bert, tacolm, table3]
    parameters:
      train_data: hieve/train
      max_train_questions: 9000
      epochs: 1
    steps:
      bert: {parameters: {seed: 10}}
      tacolm: {parameters: {model: shipped, model_epoch: null, seed: 10}}
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      corpus: sample
      exclude: []
      model: google/bert_uncased_L-2_H-128_A-2
      train_data: sample/hieve/train
      test_data: sample/hieve/test
      epochs: 1
    steps:
      bert: {parameters: {seed: 10}}
      tacolm: {parameters: {seed: 10, model_epoch: 1}}
