# What the plans kimura_table3 to kimura_table13 start from.
format_version: 1
title: The baseline of Kimura et al. (2021)
description: BERT-base fine-tuned on MC-TACO, with the settings that all of the paper's tables share.

parameters:
  model: google-bert/bert-base-uncased
  train_data: mctaco/dev
  test_data: mctaco/test
  folds: 5
  max_length: 128
  epochs: 3
  batch_size: 32
  learning_rate: 2e-5
  keep_model: false  # unless a later step starts from it
sweep:
  seed: [42, 43, 44]

steps:
  baseline: {notebook: 04_finetuning, label: MC-TACO}

columns:
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}
  - {metric: cross_validation.em, label: EM on the folds, percent: true}
  - {metric: cross_validation.f1, label: F1 on the folds, percent: true}

profiles:
  laptop:
    description: The main rows, without cross-validation, and most of them with one seed.
    parameters: {folds: null}
    sweep: {seed: [42]}
    steps:
      baseline: {sweep: {seed: [42, 43, 44]}}
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      model: google/bert_uncased_L-2_H-128_A-2
      train_data: sample/dev
      test_data: sample/test
      folds: null
      epochs: 8
      learning_rate: 3e-4
    sweep: {seed: [42]}
    steps:
      baseline: {parameters: {folds: 2}}
