extend: kimura_common
title: Multi-step fine-tuning of BERT-large
description: Table 4 of Kimura et al. (2021). Each model learns another task first, and MC-TACO second.

steps:
  large:
    notebook: 04_finetuning
    parameters: {model: &large google-bert/bert-large-uncased}

  timeml_first:
    notebook: 04_finetuning
    parameters: &first {model: *large, train_data: timebank/train, test_data: null, folds: null}
  cosmosqa_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: cosmosqa/train, max_length: 256}
  swag_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: swag/train, max_length: 256}

  timeml: {notebook: 04_finetuning, parameters: {model: {each: timeml_first}}}
  cosmosqa: {notebook: 04_finetuning, parameters: {model: {each: cosmosqa_first}}}
  swag: {notebook: 04_finetuning, parameters: {model: {each: swag_first}}}

  table4: {notebook: 09_paper_tables, parameters: {table: kimura_table4}}

profiles:
  grid:
    description: Table 2's grid over both stages, with one seed. The folds alone choose each row's settings.
    only: [large, timeml, cosmosqa, swag, table4]
    sweep: {seed: [42]}
    steps:
      large: &grid {sweep: {batch_size: [32, 16], epochs: [3, 4, 5], learning_rate: [1e-5, 2e-5]}}
      timeml_first: *grid
      cosmosqa_first: {sweep: {epochs: [1, 3, 5], learning_rate: [1e-5, 2e-5]}}
      swag_first: {sweep: {epochs: [1, 2, 3], learning_rate: [1e-5, 2e-5]}}
      timeml: *grid
      cosmosqa: *grid
      swag: *grid
  laptop:
    description: BERT-base alone, without cross-validation. BERT-large is too slow for two cores.
    only: [baseline, table4]
  smoke:
    only: [large, swag, table4]
    steps:
      timeml_first: {parameters: {train_data: sample/timebank/train, test_data: null}}
      cosmosqa_first: {parameters: {train_data: sample/cosmosqa/train, test_data: null}}
      swag_first: {parameters: {train_data: sample/swag/train, test_data: null}}
