extend: kimura_common
title: Multi-step fine-tuning of BERT-base
description: Table 3 of Kimura et al. (2021). Each model learns another task first, and MC-TACO second.

steps:
  timeml_first:
    notebook: 04_finetuning
    parameters: &first {train_data: timebank/train, test_data: null, folds: null}
  matres_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: matres/train}
  timeml_matres_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: timebank+matres/train}
  cosmosqa_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: cosmosqa/train, max_length: 256}
  swag_first:
    notebook: 04_finetuning
    parameters: {<<: *first, train_data: swag/train, max_length: 256}

  timeml: {notebook: 04_finetuning, parameters: {model: {each: timeml_first}}}
  matres: {notebook: 04_finetuning, parameters: {model: {each: matres_first}}}
  timeml_matres: {notebook: 04_finetuning, parameters: {model: {each: timeml_matres_first}}}
  cosmosqa: {notebook: 04_finetuning, parameters: {model: {each: cosmosqa_first}}}
  swag: {notebook: 04_finetuning, parameters: {model: {each: swag_first}}}

  table3: {notebook: 09_paper_tables, parameters: {table: kimura_table3}}

profiles:
  grid:
    description: Table 2's grid over both stages, with one seed. The folds alone choose each row's settings.
    sweep: {seed: [42]}
    steps:
      baseline: &grid {sweep: {batch_size: [32, 16], epochs: [3, 4, 5], learning_rate: [1e-5, 2e-5]}}
      timeml_first: *grid
      matres_first: *grid
      timeml_matres_first: *grid
      cosmosqa_first: {sweep: {epochs: [1, 3, 5], learning_rate: [1e-5, 2e-5]}}
      swag_first: {sweep: {epochs: [1, 2, 3], learning_rate: [1e-5, 2e-5]}}
      timeml: *grid
      matres: *grid
      timeml_matres: *grid
      cosmosqa: *grid
      swag: *grid
  laptop:
    description: No cross-validation, one seed of TimeML and MATRES, and one epoch of MATRES, CosmosQA and SWAG.
    only: [baseline, timeml, matres, cosmosqa, swag, table3]
    steps:
      matres_first: {parameters: {epochs: 1}}
      cosmosqa_first:
        parameters: {train_data: cosmosqa/valid, max_train_questions: 2000, epochs: 1}
        sweep: &three {seed: [42, 43, 44]}
      swag_first:
        parameters: {train_data: swag/val, max_train_questions: 1100, epochs: 1}
        sweep: *three
      cosmosqa: {sweep: *three}
      swag: {sweep: *three}
  smoke:
    only: [baseline, timeml_matres, swag, table3]
    steps:
      timeml_first: {parameters: {<<: *first, train_data: sample/timebank/train}}
      matres_first: {parameters: {<<: *first, train_data: sample/matres/train}}
      timeml_matres_first: {parameters: {<<: *first, train_data: sample/timebank+matres/train}}
      cosmosqa_first: {parameters: {<<: *first, train_data: sample/cosmosqa/train}}
      swag_first: {parameters: {<<: *first, train_data: sample/swag/train}}
