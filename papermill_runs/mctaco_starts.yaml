format_version: 1
title: Large encoders for MC-TACO, on held-out dev questions
description: >-
  Which model to start from. Each learns for one epoch with its lower half frozen, and is judged on
  one fold of the dev split. The test split is never opened.

parameters:
  train_data: mctaco/dev
  test_data: null
  folds: 5
  max_folds: 1
  frozen_layers: 12
  epochs: 1
  batch_size: 16
  learning_rate: 2e-5
  bias_correction: true
  keep_model: false

steps:
  roberta:
    notebook: 04_finetuning
    label: RoBERTa-large, from MNLI
    parameters: {model: FacebookAI/roberta-large-mnli, entailment_head: true}
  deberta:
    notebook: 04_finetuning
    label: DeBERTa-v3-large, from SNLI and MNLI
    parameters: {model: cross-encoder/nli-deberta-v3-large, entailment_head: true}
  modernbert:
    notebook: 04_finetuning
    label: ModernBERT-large
    parameters: {model: answerdotai/ModernBERT-large, frozen_layers: 14, learning_rate: 5e-5}
  both:
    notebook: 05_ensembles
    label: Mean of RoBERTa and DeBERTa
    parameters: {members: [{run: roberta}, {run: deberta}], method: mean_probability}

  table: {notebook: 10_recipes, parameters: {against: {modernbert: roberta, both: deberta}}}

columns:
  - {metric: cross_validation.log_loss, label: Log-loss, digits: 3}
  - {metric: cross_validation.em, label: EM, percent: true}
  - {metric: cross_validation.f1, label: F1, percent: true}
