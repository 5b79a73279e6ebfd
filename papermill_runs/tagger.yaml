# The model in tcsnb/tagger/weights is the `model` folder of the step `train`.
format_version: 1
title: The tagger
description: Its answers beside the shipped TacoLM's and BERT's. Higher is better, but for RealNews.

parameters:
  public_data: [udstime, tempeval3]
  split: test
  sets: [realnews]

steps:
  train:
    notebook: 11_tagger
    parameters:
      model: sentence-transformers/all-mpnet-base-v2
      layers: 9  # its upper ones were trained to make all of a sentence's words alike
      epochs: 4
      udstime_epochs: 2
      exclude: [realnews, udst, timebank, hieve, mctaco]
      teacher: shipped
      teacher_events: 12000
      adapter_rank: 32
      frozen_layers: 3
      learning_rate: 7e-4
      seed: 42
  tagger:
    notebook: 12_tagger_evaluation
    label: Tagger
    parameters: {model: {run: train}}
  shipped:
    notebook: 12_tagger_evaluation
    label: Shipped TacoLM
    parameters: {model: shipped}
  bert:
    notebook: 12_tagger_evaluation
    label: BERT
    parameters: {model: google-bert/bert-base-uncased}

columns:
  - {metric: udstime.spearman, label: "UDS-Time, Spearman", digits: 2}
  - {metric: realnews.normalized, label: "RealNews, normalized", digits: 3}
  - {metric: events.f1, label: "Events found, F1", digits: 2}

profiles:
  laptop:
    description: The same as the full plan, which fits two cores.
  smoke:
    description: A tiny model on a few labelled events, to check that the plan runs.
    parameters:
      public_data: []
      split: dev
      sets: []
    steps:
      train:
        parameters:
          model: &tiny google/bert_uncased_L-2_H-128_A-2
          layers: null
          frozen_layers: 0
          max_sentences: 200
          exclude: []
          teacher: *tiny
          teacher_events: 20
      shipped: {parameters: {model: *tiny}}
      bert: {parameters: {model: *tiny}}
