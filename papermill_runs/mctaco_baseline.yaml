format_version: 1
title: BERT-base on MC-TACO
description: The first row of Table 3 in Kimura et al. (2021). It trains on the dev split and scores the test split.

steps:
  finetune:
    notebook: 04_finetuning
    label: BERT-base
    published: {em: 0.409, f1: 0.699}
    parameters:
      model: google-bert/bert-base-uncased
      train_data: mctaco/dev
      test_data: mctaco/test
      max_length: 128
      epochs: 3
      batch_size: 32
      learning_rate: 2e-5
      bias_correction: false  # as in the BertAdam of MC-TACO's own script
      adam_epsilon: 1e-6
      seed: 42

columns:
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}

profiles:
  laptop:
    description: The same as the full plan, which fits two cores.
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      model: google/bert_uncased_L-2_H-128_A-2
      train_data: sample/dev
      test_data: sample/test
      epochs: 1
