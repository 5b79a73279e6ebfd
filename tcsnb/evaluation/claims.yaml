# What the papers claim. Each is that a row of a plan's table beats another. See claims.py for the
# keys. `reduced` says how our stored measurement falls short of the paper's.

- claim: TimeML first raises EM
  plan: kimura_table3
  row: TimeML → MC-TACO
  reduced: &short Fine-tuned with the shortest settings of the paper's grid.
- claim: CosmosQA first raises EM
  plan: kimura_table3
  row: CosmosQA → MC-TACO
  reduced: &subsets The first stages had one epoch, on 8% as many questions as CosmosQA's training split and 1.5% as many as SWAG's.
- {claim: SWAG first raises EM, plan: kimura_table3, row: SWAG → MC-TACO, reduced: *subsets}
- {claim: SWAG first raises BERT-large's EM, plan: kimura_table4, row: SWAG → MC-TACO}
- {claim: TAPT with random masks raises EM, plan: kimura_table5, row: "Random words, 15% masked", reduced: *short}
- {claim: TAPT by TF-IDF raises EM, plan: kimura_table6, row: "NLTK stop words, 45% masked", reduced: *short}
- {claim: Temporal TAPT raises EM, plan: kimura_table10, row: "Time words 80%, others 20%", reduced: *short}
- {claim: A vote of three raises EM, plan: kimura_table11, row: "Pattern 4: CosmosQA, SWAG, temporal TAPT", reduced: *subsets}
# This row is quoted from MC-TACO's own paper, whose settings are ours.
- {claim: Unit normalization as described raises EM, plan: kimura_table12, row: BERT + unit normalization}

- claim: TacoLM lowers RealNews's distance
  <<: &intrinsic
    plan: tacolm_shipped
    row: Shipped TacoLM
    against: BERT
    relative: true
    lower_is_better: true
    one_model: true
    reduced: &shipped The shipped TacoLM saw about 2% as many tuples as the paper's.
  metric: realnews.top.normalized
  published: -0.19
- {claim: TacoLM lowers it for durations, <<: *intrinsic, metric: realnews.top.duration, published: -0.40}
- claim: Auxiliary dimensions lower it
  <<: &ablation
    plan: tacolm_table1
    row: TacoLM
    metric: realnews.top.normalized
    lower_is_better: true
    reduced: Each variant had 320 steps, where the paper has 400,000.
  against: TacoLM without AUX
- {claim: Soft cross-entropy lowers it, <<: *ablation, against: TacoLM without SL}
- {claim: Weighting the labels lowers it, <<: *ablation, against: TacoLM without ADJ}
- claim: TacoLM raises accuracy on TimeBank
  plan: tacolm_table2
  row: TacoLM
  metric: accuracy
  relative: true
  published: 0.07  # the least of its "7 to 11%"
  reduced: *shipped
- {claim: TacoLM raises HiEve's C-P F1, plan: tacolm_table3, row: TacoLM, metric: by_class.parent_child.f1, reduced: *shipped}
- claim: TacoLM raises MC-TACO's duration EM
  plan: kimura_table13
  row: TacoLM
  metric: by_category.Event Duration.em
  reduced: *shipped
