format_version: 1
title: The tcsnb demo
description: The main stages on the model-written sample with a tiny BERT. It shows the workings; its scores mean little.

steps:
  extract:
    notebook: 01_extraction
  pretrain:
    notebook: 03_tacolm_pretraining
    label: Tiny TacoLM
    parameters:
      tuples: {run: extract}
  distributions:
    notebook: 08_distributions
    parameters:
      model: {run: pretrain}
      baseline: google/bert_uncased_L-2_H-128_A-2
      deletion_events: 5
  finetune:
    notebook: 04_finetuning
    label: Tiny BERT on MC-TACO's format
    sweep:
      seed: [1, 2]
  tapt:
    notebook: 02_tapt
    parameters:
      masking: temporal
      mask_rate: 0.2
  adapted:
    notebook: 04_finetuning
    label: The same after temporal TAPT
    parameters:
      model: {run: tapt}
  ensemble:
    notebook: 05_ensembles
    label: A vote of those three
    parameters:
      members: [{run: finetune}, {run: adapted}]

columns:
  - {metric: held_out.top.normalized, label: Held-out distance, digits: 3}
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}
