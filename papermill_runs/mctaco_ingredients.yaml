format_version: 1
title: The ingredients of the best answerer, on held-out dev questions
description: >-
  Each step adds one ingredient, and is judged on one fold of the dev split. The test split is never
  opened.

parameters:
  model: cross-encoder/nli-deberta-v3-large
  entailment_head: true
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
  base:
    notebook: 04_finetuning
    label: RoBERTa-base
    parameters:  # as in mctaco_trials; after one epoch it still says no to everything
      model: FacebookAI/roberta-base
      entailment_head: false
      frozen_layers: 6
      epochs: 3
      learning_rate: 3e-5
  deberta:
    notebook: 04_finetuning
    label: DeBERTa-v3-large, with its entailment head
  longer:
    notebook: 04_finetuning
    label: A second epoch
    parameters: {epochs: 2}
  adversarial:
    notebook: 04_finetuning
    label: Adversarial noise, in both epochs
    parameters: {epochs: 2, adversarial_noise: 0.002}
  roberta:
    notebook: 04_finetuning
    label: RoBERTa-large, with its entailment head
    parameters: {model: FacebookAI/roberta-large-mnli}
  both:
    notebook: 05_ensembles
    label: Mean of 4 and 5
    parameters: {members: [{run: adversarial}, {run: roberta}], method: mean_probability}

  written: {same_as: answerer}
  one_range: {same_as: answerer_trials, label: The answerer that comes with tcsnb}
  roberta_written:
    notebook: 04_finetuning
    parameters: &adapter  # the answerer's recipe
      model: FacebookAI/roberta-large-mnli
      train_data: written/train
      folds: null
      max_folds: null
      shared_prefix: true
      answer_form: canonical
      adapter_rank: 8
      frozen_layers: 8
      batch_size: 8
      learning_rate: 4e-4
  roberta_staged:
    notebook: 04_finetuning
    label: RoBERTa-large, by the answerer's recipe
    parameters:
      <<: *adapter
      model: {run: roberta_written}
      entailment_head: false
      train_data: mctaco/dev
      folds: 5
      max_folds: 1
      epochs: 2
      batch_size: 4
  adapters:
    notebook: 05_ensembles
    label: Mean of 7 and 8
    parameters: {members: [{run: one_range}, {run: roberta_staged}], method: mean_probability}
  four:
    notebook: 05_ensembles
    label: Mean of 4, 5, 7 and 8
    parameters:
      members: [{run: adversarial}, {run: roberta}, {run: one_range}, {run: roberta_staged}]
      method: mean_probability

  table:
    notebook: 10_recipes
    parameters:
      against:
        {roberta: base, both: adversarial, one_range: adversarial, roberta_staged: roberta, adapters: both}

columns:
  - {metric: cross_validation.log_loss, label: Log-loss, digits: 3}
  - {metric: cross_validation.em, label: EM, percent: true}
  - {metric: cross_validation.f1, label: F1, percent: true}
