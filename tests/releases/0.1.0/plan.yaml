format_version: 1
title: A plan of release 0.1.0
description: It has each kind of key.
extend: mctaco_baseline
parameters: {device: auto}
slurm: {time: "1:00:00", memory: 8G}
steps:
  count:
    notebook: count
    label: Words counted
    published: {words: 3}
    sweep: {seed: [1, 2]}
  second:
    notebook: 04_finetuning
    parameters: {model: {run: finetune}, gradient_accumulation: 2}
    slurm: {gpus: 1, options: {qos: low}}
  vote:
    notebook: 05_ensembles
    parameters: {members: [{run: finetune}, {run: second}], test_data: mctaco/test}
columns:
  - {metric: words, label: Words, digits: 0}
profiles:
  small:
    description: One seed.
    only: [count]
    steps: {count: {sweep: {seed: [1]}}}
