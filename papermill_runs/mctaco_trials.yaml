format_version: 1
title: Recipes for MC-TACO, on held-out dev questions
description: >-
  Ideas are tried on RoBERTa-base, one at a time, and judged by their log-loss on sentences of the
  dev split that the model has not seen. The test split is never opened.

parameters:
  model: FacebookAI/roberta-base
  train_data: mctaco/dev
  test_data: null
  folds: 5
  max_folds: 2
  frozen_layers: 6
  epochs: 3
  batch_size: 16
  learning_rate: 3e-5
  bias_correction: true
  keep_model: false

steps:
  plain: {notebook: 04_finetuning, label: RoBERTa-base}
  normalized:
    notebook: 04_finetuning
    label: Normalized units
    parameters: {answer_form: normalized}
  adversarial:
    notebook: 04_finetuning
    label: Adversarial noise
    parameters: {adversarial_noise: 0.002}  # at 0.01 it hardly learns
  durationqa_first:
    notebook: 04_finetuning
    parameters: {train_data: durationqa/dev, folds: null, epochs: 1}
  durationqa:
    notebook: 04_finetuning
    label: DurationQA first
    parameters: {model: {run: durationqa_first}}
  temporal_tapt:
    notebook: 02_tapt
    parameters: {masking: temporal, time_rate: 0.8, mask_rate: 0.2}
  temporal:
    notebook: 04_finetuning
    label: Temporal TAPT first
    parameters: {model: {run: temporal_tapt}}

  table:
    notebook: 10_recipes
    parameters:
      against: {adversarial: plain, durationqa: plain, temporal: plain}

columns:
  - {metric: cross_validation.log_loss, label: Log-loss, digits: 3}
  - {metric: cross_validation.em, label: EM, percent: true}
  - {metric: cross_validation.f1, label: F1, percent: true}

profiles:
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    only: [plain, adversarial, durationqa, table]
    parameters:
      model: google/bert_uncased_L-2_H-128_A-2
      train_data: sample/dev
      folds: 2
      frozen_layers: 1
      learning_rate: 3e-4
    steps:
      durationqa_first: {parameters: {train_data: sample/test, folds: null}}
      durationqa: {parameters: {model: {run: durationqa_first}}}
      table: {parameters: {against: {durationqa: plain}}}
