# The model in tcsnb/answerer is the `model` folder of the step `answerer`.
format_version: 1
title: The answerer that comes with tcsnb
description: >-
  An adapter over DeBERTa-v3-large. It learns from model-written questions, and then from MC-TACO's
  dev split. The plan answerer_trials judges this recipe on held-out dev questions.

parameters:
  shared_prefix: true
  answer_form: canonical
  adapter_rank: 8
  frozen_layers: 8
  learning_rate: 4e-4
  bias_correction: true
  seed: 42

steps:
  written:
    notebook: 04_finetuning
    parameters:
      model: cross-encoder/nli-deberta-v3-large
      entailment_head: true
      train_data: written/train
      test_data: null
      epochs: 1
      batch_size: 8
  answerer:
    notebook: 04_finetuning
    label: The answerer
    parameters:
      model: {run: written}
      train_data: mctaco/dev
      test_data: mctaco/test
      answer_form: one_range
      epochs: 2
      batch_size: 4

columns:
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}
  - {metric: log_loss, label: Log-loss, digits: 3}

profiles:
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters: {frozen_layers: 1, train_data: sample/dev}
    steps:
      written: {parameters: {model: google/bert_uncased_L-2_H-128_A-2, entailment_head: false}}
      answerer: {parameters: {test_data: sample/test}}
