format_version: 1
title: The tcsnb demo
description: Each stage on the model-written sample with a tiny BERT. It shows the workings; its scores mean little.

steps:
  finetune:
    notebook: 04_finetuning
    label: Tiny BERT, fine-tuned
    sweep:
      seed: [1, 2]

columns:
  - {metric: em, label: EM, percent: true}
  - {metric: f1, label: F1, percent: true}
