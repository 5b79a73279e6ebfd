format_version: 1
title: The shipped TacoLM

steps:
  extract:
    notebook: 01_extraction
    parameters:
      corpus: hf://datasets/wikimedia/wikipedia/20231101.en
      max_documents: 400000
      quota: 3000
      exclude: [realnews, udst, timebank, hieve, mctaco]
