extend: kimura_common
title: Ensembles
description: >-
  Table 11 of Kimura et al. (2021): majority votes of three models. The members are rows of Tables 3,
  5 and 10, and their runs are reused.

steps:
  timeml_first:
    notebook: 04_finetuning
    parameters: &first {train_data: timebank/train, test_data: null, folds: null}
  cosmosqa_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: cosmosqa/train, max_length: 256}
  swag_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: swag/train, max_length: 256}
  random15_tapt:
    notebook: 02_tapt
    parameters: {masking: random, mask_rate: 0.15, learning_rate: 3e-5}
  temporal80_tapt:
    notebook: 02_tapt
    parameters: {masking: temporal, time_rate: 0.8, mask_rate: 0.2, learning_rate: 3e-5}

  timeml: {notebook: 04_finetuning, parameters: {model: {run: timeml_first}}}
  cosmosqa: {notebook: 04_finetuning, parameters: {model: {run: cosmosqa_first}}}
  swag: {notebook: 04_finetuning, parameters: {model: {run: swag_first}}}
  random15: {notebook: 04_finetuning, parameters: {model: {run: random15_tapt}}}
  temporal80: {notebook: 04_finetuning, parameters: {model: {run: temporal80_tapt}}}

  pattern1: {notebook: 05_ensembles, parameters: {members: [{run: cosmosqa}, {run: swag}, {run: baseline}]}}
  pattern2: {notebook: 05_ensembles, parameters: {members: [{run: cosmosqa}, {run: swag}, {run: timeml}]}}
  pattern3: {notebook: 05_ensembles, parameters: {members: [{run: cosmosqa}, {run: swag}, {run: random15}]}}
  pattern4: {notebook: 05_ensembles, parameters: {members: [{run: cosmosqa}, {run: swag}, {run: temporal80}]}}

  table11: {notebook: 09_paper_tables, parameters: {table: kimura_table11}}

profiles:
  laptop:
    description: No cross-validation, one seed of TimeML, and one epoch of CosmosQA and SWAG. A vote is among runs of one seed.
    sweep: {seed: [42, 43, 44]}
    steps:
      cosmosqa_first: {parameters: {train_data: cosmosqa/valid, max_train_questions: 2000, epochs: 1}}
      swag_first: {parameters: {train_data: swag/val, max_train_questions: 1100, epochs: 1}}
      timeml_first: &one {sweep: {seed: [42]}}
      timeml: *one
      pattern2: *one
  smoke:
    only: [baseline, cosmosqa, swag, temporal80, pattern4, table11]
    steps:
      timeml_first: {parameters: {<<: *first, train_data: sample/timebank/train}}
      cosmosqa_first: {parameters: {<<: *first, train_data: sample/cosmosqa/train}}
      swag_first: {parameters: {<<: *first, train_data: sample/swag/train}}
