format_version: 1
title: Models on every set
description: >-
  RealNews is the normalized distance and UDS-T the distance in units, where lower is better. The
  language models are asked by the default prompts, and BERT by the paper's.

parameters:
  sets: [realnews, udst, udstime, timebank, behaviour]
  baselines: []

steps:
  tagger: {notebook: 06_intrinsic_evaluation, label: Tagger, parameters: {model: tagger}}
  shipped: {notebook: 06_intrinsic_evaluation, label: Shipped TacoLM, parameters: {model: shipped}}
  bert:
    notebook: 06_intrinsic_evaluation
    label: BERT-base
    parameters: {model: google-bert/bert-base-uncased}
  gpt2:
    notebook: 06_intrinsic_evaluation
    label: GPT-2
    parameters: {model: openai-community/gpt2}
  flan_t5:
    notebook: 06_intrinsic_evaluation
    label: Flan-T5-base
    parameters: {model: google/flan-t5-base}
  roberta:
    notebook: 06_intrinsic_evaluation
    label: RoBERTa-large
    parameters: {model: FacebookAI/roberta-large}

columns:
  - {metric: realnews.top.normalized, label: RealNews, digits: 3}
  - {metric: udst.top.duration, label: UDS-T, digits: 2}
  - {metric: udstime.spearman, label: "UDS-Time, Spearman", digits: 2}
  - {metric: timebank.accuracy, label: TimeBank, percent: true}
  - {metric: behaviour.accuracy, label: Behaviour, percent: true}
  - {metric: events_per_second, label: Events a second, digits: 0}
