# tcsnb run my_questions --set finetune.train_data=FILE --set finetune.test_data=ANOTHER
# With no second file, --set finetune.folds=5 gives scores by cross-validation.
format_version: 1
title: Fine-tuning on your questions

steps:
  finetune:
    notebook: 04_finetuning
    label: Your model
    parameters:
      model: google-bert/bert-base-uncased
      train_data: ""
      test_data: null
      epochs: 3
      learning_rate: 2e-5

profiles:
  smoke:
    description: A tiny model, to check that the files are read.
    parameters: {model: google/bert_uncased_L-2_H-128_A-2}
