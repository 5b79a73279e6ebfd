format_version: 1
title: TacoLM's intrinsic evaluation
description: >-
  Table 1 of Zhou et al. (2020): the mean distance between the likeliest label and the gold one, on
  RealNews by dimension and on UDS-T. Lower is better.

parameters:
  model: google-bert/bert-base-uncased
  tuples: {run: extract}
  # The paper trains on 4.3 million tuples, with about as many of each dimension but frequency.
  max_per_dimension: 600000
  start_from_words: false
  epochs: 3
  batch_size: 32
  learning_rate: 2e-5
  adam_epsilon: 1e-4
  bias_correction: false
  sets: [realnews, udst]
  baselines: []

steps:
  extract:
    notebook: 01_extraction
    parameters:
      corpus: hf://datasets/wikimedia/wikipedia/20231101.en
      quota: 200000
      exclude: [realnews, udst, timebank, hieve, mctaco]

  constant: {notebook: 06_intrinsic_evaluation, label: Best constant guess, parameters: {model: null}}
  bert: {notebook: 06_intrinsic_evaluation, label: BERT}

  train_naive: {notebook: 03_tacolm_pretraining, parameters: {objective: naive}}
  naive:
    notebook: 06_intrinsic_evaluation
    label: BERT + naive fine-tuning
    parameters: {model: {run: train_naive}}

  train_tacolm: {notebook: 03_tacolm_pretraining}
  tacolm:
    notebook: 06_intrinsic_evaluation
    label: TacoLM
    parameters: {model: {run: train_tacolm}}

  train_am: {notebook: 03_tacolm_pretraining, parameters: {event_rate: 0.6}}
  am:
    notebook: 06_intrinsic_evaluation
    label: TacoLM, AM
    parameters: {model: {run: train_am}}

  train_ms: {notebook: 03_tacolm_pretraining, parameters: {neighbours: true}}
  ms:
    notebook: 06_intrinsic_evaluation
    label: TacoLM, MS
    parameters: {model: {run: train_ms}}

  train_ms_am: {notebook: 03_tacolm_pretraining, parameters: {neighbours: true, event_rate: 0.6}}
  ms_am:
    notebook: 06_intrinsic_evaluation
    label: TacoLM, MS and AM
    parameters: {model: {run: train_ms_am}}

  train_no_aux: {notebook: 03_tacolm_pretraining, parameters: {auxiliary: false}}
  no_aux:
    notebook: 06_intrinsic_evaluation
    label: TacoLM without AUX
    parameters: {model: {run: train_no_aux}}

  train_no_sl: {notebook: 03_tacolm_pretraining, parameters: {targets: hard}}
  no_sl:
    notebook: 06_intrinsic_evaluation
    label: TacoLM without SL
    parameters: {model: {run: train_no_sl}}

  train_no_adj: {notebook: 03_tacolm_pretraining, parameters: {weighted: false}}
  no_adj:
    notebook: 06_intrinsic_evaluation
    label: TacoLM without ADJ
    parameters: {model: {run: train_no_adj}}

columns:
  - {metric: realnews.top.duration, label: Duration, digits: 2}
  - {metric: realnews.top.frequency, label: Frequency, digits: 2}
  - {metric: realnews.top.time_of_day, label: Time of day, digits: 2}
  - {metric: realnews.top.day_of_week, label: Day of week, digits: 2}
  - {metric: realnews.top.month, label: Month, digits: 2}
  - {metric: realnews.top.season, label: Season, digits: 2}
  - {metric: realnews.top.normalized, label: Normalized, digits: 3}
  - {metric: udst.top.duration, label: UDS-T, digits: 2}

profiles:
  laptop:
    description: >-
      Each variant is an adapter trained for 320 steps, where the paper takes 400,000 on the whole
      model. Its value tokens start from their words.
    parameters:
      max_documents: 400000
      quota: 1000
      held_out_per_label: 30
      max_per_dimension: 1280
      start_from_words: true
      adapter_rank: 16
      frozen_layers: 6
      epochs: 1
      learning_rate: 5e-4
      adam_epsilon: 1e-6
      bias_correction: true
      precision: auto
    steps:
      bert: {parameters: {precision: fp32}}
      train_no_aux: {parameters: {max_per_dimension: 1706}}  # as many steps, from six dimensions
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      corpus: sample
      exclude: []
      model: google/bert_uncased_L-2_H-128_A-2
      epochs: 1
      sets: [everyday]
    steps:
      constant: {parameters: {model: null}}
