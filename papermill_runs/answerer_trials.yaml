format_version: 1
title: Recipes for the answerer, on held-out dev questions
description: >-
  Adapters over DeBERTa-v3-large that read a question once for all its candidates. Each is judged on
  one fold of the dev split. The test split is never opened.

parameters:
  model: cross-encoder/nli-deberta-v3-large
  entailment_head: true
  shared_prefix: true
  adapter_rank: 8
  frozen_layers: 8
  train_data: mctaco/dev
  test_data: null
  folds: 5
  max_folds: 1
  check_amounts: true
  epochs: 2
  batch_size: 4
  learning_rate: 4e-4
  bias_correction: true
  keep_model: false

steps:
  dev: {notebook: 04_finetuning, label: "The dev split alone, amounts as written"}
  written: {same_as: answerer}
  staged:
    notebook: 04_finetuning
    label: Model-written questions first, and canonical amounts
    parameters: {model: {run: written}, entailment_head: false, answer_form: canonical}
  one_range:
    notebook: 04_finetuning
    label: The same, with amounts read off one curve
    parameters: {model: {run: written}, entailment_head: false, answer_form: one_range}

columns:
  - {metric: cross_validation.log_loss, label: Log-loss, digits: 3}
  - {metric: cross_validation.em, label: EM, percent: true}
  - {metric: cross_validation.f1, label: F1, percent: true}
  - {metric: cross_validation.same_verdict, label: Same verdict, percent: true}
  - {metric: cross_validation.one_range, label: One range, percent: true}
