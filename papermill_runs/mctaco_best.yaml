format_version: 1
title: The best answerer for MC-TACO
description: >-
  The mean of two large encoders that had learnt entailment, on SNLI and MNLI. Of MC-TACO they learn
  from the dev split alone. Every setting was chosen on held-out dev questions, by the plan
  mctaco_ingredients. Give the run of the step final to tcsnb answer or the explorer.

parameters:
  train_data: mctaco/dev
  test_data: mctaco/test
  entailment_head: true
  frozen_layers: 12
  batch_size: 16
  learning_rate: 2e-5
  bias_correction: true
  seed: 42

steps:
  deberta:
    notebook: 04_finetuning
    label: DeBERTa-v3-large, adversarial
    parameters: {model: cross-encoder/nli-deberta-v3-large, epochs: 2, adversarial_noise: 0.002}
  roberta:
    notebook: 04_finetuning
    label: RoBERTa-large
    parameters: {model: FacebookAI/roberta-large-mnli, epochs: 1}
  final:
    notebook: 05_ensembles
    label: Their mean
    parameters: {members: [{run: deberta}, {run: roberta}], method: mean_probability}

columns:
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}
  - {metric: log_loss, label: Log-loss, digits: 3}

profiles:
  laptop:
    description: The same as the full plan, which fits two cores.
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      model: google/bert_uncased_L-2_H-128_A-2
      entailment_head: false
      frozen_layers: 1
      train_data: sample/dev
      test_data: sample/test
