format_version: 1
title: The best answerer for MC-TACO
description: >-
  Means of two large encoders that had learnt entailment, on SNLI and MNLI. Of MC-TACO they learn from
  the dev split alone, and those of the step final from model-written questions before that. Every
  setting was chosen on held-out dev questions, by the plan mctaco_ingredients. Give the run of final
  to tcsnb answer or the explorer.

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
  both:
    notebook: 05_ensembles
    label: Their mean, with no extra data
    parameters: {members: [{run: deberta}, {run: roberta}], method: mean_probability}

  written: {same_as: answerer}
  answerer: {same_as: answerer, label: The answerer that comes with tcsnb}
  roberta_written: {same_as: mctaco_ingredients}
  roberta_staged:
    notebook: 04_finetuning
    label: RoBERTa-large, by the answerer's recipe
    parameters:
      model: {run: roberta_written}
      entailment_head: false
      shared_prefix: true
      answer_form: canonical
      adapter_rank: 8
      frozen_layers: 8
      epochs: 2
      batch_size: 4
      learning_rate: 4e-4

  final:
    notebook: 05_ensembles
    label: Mean of the two adapters
    parameters: {members: [{run: answerer}, {run: roberta_staged}], method: mean_probability}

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
    steps:
      deberta: &sample {parameters: {test_data: sample/test}}
      roberta: *sample
      both: *sample
      answerer: *sample
      roberta_staged: *sample
      final: *sample
