# The model in tcsnb/shipped is the `model` folder of the step `pretrain`, made with
# --set extract.corpus=FOLDER on the corpus that its card describes.
format_version: 1
title: The shipped TacoLM
description: Mean distances beside BERT's and the best constant guess's. Lower is better.

parameters:
  sets: [realnews, udst, everyday]
  held_out: {run: pretrain}
  max_held_out_per_label: 20
  baselines: []

steps:
  extract:
    notebook: 01_extraction
    parameters:
      corpus: hf://datasets/wikimedia/wikipedia/20231101.en
      max_documents: 400000
      exclude: [realnews, udst, timebank, hieve, mctaco]
  pretrain:
    notebook: 03_tacolm_pretraining
    parameters:
      tuples: {run: extract}
      max_per_label: 4000
      max_per_dimension: 20000
      max_per_auxiliary: 2500
      max_length: 32
      value_share: 1.0
      dimension_share: 0.0
      model: google-bert/bert-base-uncased
      adapter_rank: 16
      frozen_layers: 4
      epochs: 2
      learning_rate: 5e-4
      seed: 42
  shipped:
    notebook: 06_intrinsic_evaluation
    label: Shipped TacoLM
    parameters: {model: {run: pretrain}}
  bert:
    notebook: 06_intrinsic_evaluation
    label: BERT
    parameters: {model: google-bert/bert-base-uncased}
  constant:
    notebook: 06_intrinsic_evaluation
    label: Best constant guess
    parameters: {model: null}

columns:
  - {metric: realnews.top.normalized, label: "RealNews, normalized", digits: 3}
  - {metric: realnews.top.duration, label: "RealNews, duration", digits: 2}
  - {metric: udst.top.duration, label: UDS-T, digits: 2}
  - {metric: everyday.top.normalized, label: "Everyday, normalized", digits: 3}
