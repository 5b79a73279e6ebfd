# tcsnb run tacolm_figures --set distributions.model=MODEL --set embeddings.model=MODEL
format_version: 1
title: TacoLM's Figures 1 to 6
description: Figures 1 and 2 are from the step distributions, 3 and 4 from extract, and 5 and 6 from embeddings.

parameters:
  model: shipped
  tuples: {run: extract}

steps:
  extract:  # as in tacolm_shipped, so that on its corpus the same events are held out
    notebook: 01_extraction
    parameters:
      corpus: hf://datasets/wikimedia/wikipedia/20231101.en
      max_documents: 400000
      exclude: [realnews, udst, timebank, hieve, mctaco]
  distributions:
    notebook: 08_distributions
    label: Saliency
    parameters: {deletion_events: 100}
  embeddings:
    notebook: 07_embeddings
    label: Embeddings

columns:
  - {metric: baseline.silhouette, label: "Silhouette, BERT", digits: 3}
  - {metric: model.silhouette, label: "Silhouette, TacoLM", digits: 3}
  - {metric: baseline.neighbour_accuracy, label: "Neighbours, BERT", percent: true}
  - {metric: model.neighbour_accuracy, label: "Neighbours, TacoLM", percent: true}
  - {metric: deletion.salient, label: "Fall, salient words", percent: true}
  - {metric: deletion.random, label: "Fall, random words", percent: true}
  - {metric: deletion.difference, label: Difference, percent: true}

profiles:
  laptop:
    description: The first 20,000 documents.
    parameters: {max_documents: 20000, deletion_events: 30}
  smoke:
    description: A tiny model on the sample, to check that the plan runs.
    parameters:
      corpus: sample
      exclude: []
      model: google/bert_uncased_L-2_H-128_A-2
      baseline: google/bert_uncased_L-2_H-128_A-2
      deletion_events: 3
    steps:  # the sample is too small to hold anything out of
      distributions: {parameters: {tuples: sample}}
      embeddings: {parameters: {tuples: sample}}
