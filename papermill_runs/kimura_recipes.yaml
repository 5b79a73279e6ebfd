format_version: 1
title: Recipes for BERT-base, on held-out dev questions
description: >-
  The two ends of the grid from which Kimura et al. (2021) chose their settings. Each is judged on one
  fold of the dev split. The test split is never opened.

parameters:
  model: google-bert/bert-base-uncased
  train_data: mctaco/dev
  test_data: null
  folds: 5
  max_folds: 1
  keep_model: false

steps:
  short:
    notebook: 04_finetuning
    label: Batches of 32, three epochs, 2e-5
    parameters: {batch_size: 32, epochs: 3, learning_rate: 2e-5}
  long:
    notebook: 04_finetuning
    label: Batches of 16, five epochs, 1e-5
    parameters: {batch_size: 16, epochs: 5, learning_rate: 1e-5}

columns:
  - {metric: cross_validation.em, label: EM, percent: true}
  - {metric: cross_validation.f1, label: F1, percent: true}
  - {metric: cross_validation.log_loss, label: Log-loss, digits: 3}
