format_version: 1
title: Recipes for BERT-base, on held-out dev questions
description: >-
  The two ends of the grid from which Kimura et al. (2021) chose their settings, and three readings of
  their TAPT. Each is judged on one fold of the dev split. The test split is never opened.
  The first setting and the first reading stay, unless another has a clearly higher EM or F1.

parameters:
  model: google-bert/bert-base-uncased
  train_data: mctaco/dev
  test_data: null
  folds: 5
  max_folds: 1
  less_first_of_folds: 5
  batch_size: 32
  epochs: 3
  keep_model: false

steps:
  short:
    notebook: 04_finetuning
    label: Batches of 32, three epochs, 2e-5
    parameters: {learning_rate: 2e-5}
  long:
    notebook: 04_finetuning
    label: Batches of 16, five epochs, 1e-5
    parameters: {batch_size: 16, epochs: 5, learning_rate: 1e-5}

  pairs_tapt:
    notebook: 02_tapt
    parameters: &tapt {masking: temporal, time_rate: 0.8, mask_rate: 0.2}
  pairs:
    notebook: 04_finetuning
    label: Temporal TAPT, then the shorter recipe
    parameters: {model: {run: pairs_tapt}, learning_rate: 2e-5}
  words_tapt: {notebook: 02_tapt, parameters: {<<: *tapt, next_sentence: false}}
  words:
    notebook: 04_finetuning
    label: TAPT without next-sentence prediction
    parameters: {model: {run: words_tapt}, learning_rate: 2e-5}
  plausible_tapt: {notebook: 02_tapt, parameters: {<<: *tapt, plausible_only: true}}
  plausible:
    notebook: 04_finetuning
    label: TAPT on plausible answers alone
    parameters: {model: {run: plausible_tapt}, learning_rate: 2e-5}

  table: {notebook: 10_recipes, parameters: {against: {pairs: short, plausible: pairs}}}

columns:
  - {metric: cross_validation.em, label: EM, percent: true}
  - {metric: cross_validation.f1, label: F1, percent: true}
  - {metric: cross_validation.log_loss, label: Log-loss, digits: 3}
