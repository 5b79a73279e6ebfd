# tcsnb run my_corpus --set extract.corpus=FOLDER
format_version: 1
title: TacoLM on your corpus
description: Tuples from your text, an adapter trained on them, and its distances beside BERT's. Lower is better.

steps:
  extract:
    notebook: 01_extraction
    parameters:
      corpus: ""  # files, folders, globs or URLs
      quota: 3000
      exclude: [realnews, udst, timebank, hieve, mctaco]
  pretrain:
    notebook: 03_tacolm_pretraining
    parameters:
      tuples: {run: extract}
      model: google-bert/bert-base-uncased
      adapter_rank: 16
      frozen_layers: 4
      max_per_label: 1000
      max_per_auxiliary: 2000
      epochs: 2
      learning_rate: 4e-4
  evaluate:
    notebook: 06_intrinsic_evaluation
    label: Your TacoLM
    parameters:
      model: {run: pretrain}
      held_out: {run: pretrain}
      sets: [realnews, udst, everyday]
  bert:
    notebook: 06_intrinsic_evaluation
    label: BERT
    parameters:
      model: google-bert/bert-base-uncased
      held_out: {run: pretrain}
      sets: [realnews, udst, everyday]

parameters:
  baselines: []

columns:
  - {metric: realnews.top.normalized, label: RealNews, digits: 3}
  - {metric: udst.top.duration, label: UDS-T, digits: 2}
  - {metric: everyday.top.normalized, label: Everyday, digits: 3}

profiles:
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      corpus: sample
      exclude: []
      model: google/bert_uncased_L-2_H-128_A-2
      frozen_layers: 1
      sets: [everyday]
