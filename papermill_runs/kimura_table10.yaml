extend: kimura_common
title: Temporal TAPT
description: Table 10 of Kimura et al. (2021). Words about time are masked more often than the others.

steps:
  temporal100_tapt:
    notebook: 02_tapt
    parameters: &tapt {masking: temporal, learning_rate: 3e-5, time_rate: 1.0, mask_rate: 0.0}
  temporal90_tapt: {notebook: 02_tapt, parameters: {<<: *tapt, time_rate: 0.9, mask_rate: 0.1}}
  temporal80_tapt: {notebook: 02_tapt, parameters: {<<: *tapt, time_rate: 0.8, mask_rate: 0.2}}
  temporal70_tapt: {notebook: 02_tapt, parameters: {<<: *tapt, time_rate: 0.7, mask_rate: 0.3}}

  temporal100: {notebook: 04_finetuning, parameters: {model: {run: temporal100_tapt}}}
  temporal90: {notebook: 04_finetuning, parameters: {model: {run: temporal90_tapt}}}
  temporal80: {notebook: 04_finetuning, parameters: {model: {run: temporal80_tapt}}}
  temporal70: {notebook: 04_finetuning, parameters: {model: {run: temporal70_tapt}}}

  table10: {notebook: 09_paper_tables, parameters: {table: kimura_table10}}

profiles:
  laptop:
    description: The paper's best row and the baseline, without cross-validation.
    only: [baseline, temporal80, table10]
    sweep: {seed: [42, 43, 44]}
  smoke:
    only: [baseline, temporal80, table10]
