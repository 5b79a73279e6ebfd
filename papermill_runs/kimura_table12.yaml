extend: kimura_table11
title: The best ensemble and MC-TACO's own baselines
description: Table 12 of Kimura et al. (2021). Units are normalized by the rule of MC-TACO's authors.

steps:
  normalized: {notebook: 04_finetuning, parameters: {answer_form: rounded, folds: null}}
  table12: {notebook: 09_paper_tables, parameters: {table: kimura_table12}}

profiles:
  full: &rows {only: [baseline, normalized, pattern4, table12]}
  laptop: *rows
  smoke: *rows
