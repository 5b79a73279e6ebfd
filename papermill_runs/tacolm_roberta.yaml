# tcsnb run tacolm_roberta --set extract.corpus=FOLDER
format_version: 1
title: TacoLM on RoBERTa
description: A short pretraining, against the same encoder asked by prompts. Lower is better.

parameters:
  model: FacebookAI/roberta-base
  sets: []
  held_out: {run: pretrain}
  baselines: []

steps:
  extract:
    notebook: 01_extraction
    parameters:
      corpus: hf://datasets/wikimedia/wikipedia/20231101.en
      max_documents: 60000
      quota: 400
      exclude: [realnews, udst, timebank, hieve, mctaco]
  pretrain:
    notebook: 03_tacolm_pretraining
    label: "RoBERTa-base, as a TacoLM"
    parameters:
      tuples: {run: extract}
      held_out_per_label: 30
      auxiliary: false
      max_per_dimension: 1700
      max_length: 24
      value_share: 1.0
      dimension_share: 0.0
      adapter_rank: 16
      frozen_layers: 6
      epochs: 1
      learning_rate: 5e-4
  prompts: {notebook: 06_intrinsic_evaluation, label: "RoBERTa-base, by prompts"}

columns:
  - {metric: held_out.top.normalized, label: Normalized distance, digits: 3}
  - {metric: held_out.top.duration, label: Duration, digits: 2}
  - {metric: held_out.top.frequency, label: Frequency, digits: 2}
  - {metric: held_out.log_loss, label: Log-loss, digits: 2}
