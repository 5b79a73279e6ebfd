format_version: 1
title: The tcsnb demo
description: Each stage on the model-written sample with a tiny BERT. It shows the workings; its scores mean little.

steps:
  extract:
    notebook: 01_extraction
  pretrain:
    notebook: 03_tacolm_pretraining
    label: Tiny TacoLM
    parameters:
      tuples: {run: extract}
  finetune:
    notebook: 04_finetuning
    label: Tiny BERT on MC-TACO's format
    sweep:
      seed: [1, 2]

columns:
  - {metric: held_out.top.normalized, label: Held-out distance, digits: 3}
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}
