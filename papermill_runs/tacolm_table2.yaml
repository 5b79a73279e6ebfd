format_version: 1
title: TacoLM on TimeBank
description: >-
  Table 2 of Zhou et al. (2020): whether an event is shorter or longer than a day. BERT and TacoLM
  are fine-tuned in the same way.

parameters:
  model: google-bert/bert-base-uncased
  train_data: timebank/train
  test_data: timebank/test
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
  tagger:  # a row of our own
    notebook: 04_finetuning
    label: The tagger's encoder, which learnt events from TimeBank's documents
    parameters: {model: tagger, keep_model: false}
    sweep: {seed: [10, 20, 30]}

  table2: {notebook: 09_paper_tables, parameters: {table: tacolm_table2}}

columns:
  - {metric: accuracy, label: Accuracy, percent: true}
  - {metric: by_class.shorter.f1, label: "F1, under a day", percent: true}
  - {metric: by_class.longer.f1, label: "F1, longer", percent: true}

profiles:
  laptop:
    description: >-
      The shipped TacoLM stands in for the paper's pretraining; it saw about 2% as many tuples.
    only: [bert, tacolm, tagger, table2]
    steps:
      tacolm: {parameters: {model: shipped, model_epoch: null}}
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    only: [bert, tacolm, table2]
    parameters:
      corpus: sample
      exclude: []
      model: google/bert_uncased_L-2_H-128_A-2
      train_data: sample/timebank/train
      test_data: sample/timebank/test
      epochs: 1
    steps:
      bert: {parameters: {seed: 10}}
      tacolm: {parameters: {seed: 10, model_epoch: 1}}
