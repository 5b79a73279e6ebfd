# The plans that `tcsnb results` lists. `step` and `metric` (by default the first) make a plan's
# headline, in which `headline` replaces the row's label. `notes` go under its table, and `title`
# replaces the table's own.

tagger:
  step: tagger
  notes:
    - The tagger is the one that comes with tcsnb, and was trained on the training split of UDS-Time.
    - RealNews is a normalized distance, so lower is better. For the others, higher is.
models:
  step: tagger
  headline: The tagger, beside five other models
  notes:
    - RealNews and UDS-T are distances, so lower is better. For the others, higher is.
    - The tagger learnt from the training split of UDS-Time, and from TimeBank's documents, though not
      from their durations. We trained no other model on labelled events.
    - Speeds are in fp32 on two cores, for one dimension of each event. The tagger's pass gives all six.
my_events:
  step: train
  metric: held_out.accuracy.change
  headline: Accuracy after 225 events of one domain
  title: The tagger, trained on 225 events of running computer systems
  notes:
    - Another 75 events are held out. A change is after minus before, on the same rows.
answerer:
  step: answerer
  notes: [Scored on MC-TACO's test split. A lower log-loss is better.]
mctaco_best:
  step: final
  headline: Mean of two adapters
  notes: [Trained on MC-TACO's dev split and scored on its test split. A lower log-loss is better.]
mctaco_baseline:
  step: finetune
  headline: BERT-base, the best of three seeds
  notes:
    - This is the best of three seeds. The first row of kimura_table10 has their mean.
    - The paper is Kimura et al. (2021), Table 3.
kimura_table3:
  step: swag
  notes:
    - &swag Our SWAG stage read 1,100 validation questions rebuilt from published excerpts, in place of
      the profile's 1,100 from the public file.
kimura_table5: {step: adapted}
kimura_table6: {step: adapted}
kimura_table10: {step: temporal80}
kimura_table11: {step: pattern4, notes: [*swag]}
kimura_table12: {step: normalized, notes: [*swag]}
kimura_table13: {step: tacolm, notes: [*swag]}
tacolm_shipped:
  step: shipped
  notes:
    - &distances Scores are mean distances in labels from the gold value, and lower is better.
    - &corpus The shipped TacoLM's card describes the corpus.
tacolm_roberta:
  step: pretrain
  notes: [*distances, "On 1,368 held-out tuples, after one pass over 9,931 others."]
tacolm_table1:
  step: tacolm
  metric: realnews.top.normalized
  title: "Zhou et al. (2020), Table 1: intrinsic evaluation"
  notes:
    - *distances
    - All columns but UDS-T are on RealNews.
    - AM masks 60% of an event's tokens, and MS adds the neighbouring sentences. AUX is the auxiliary
      dimensions, SL the soft cross-entropy, and ADJ the weighting of labels.
tacolm_table2: {step: tacolm}
tacolm_table3:
  step: tacolm
  metric: by_class.parent_child.f1
tacolm_figures:
  step: embeddings
  metric: model.silhouette
  notes: [*corpus]
answerer_trials:
  step: one_range
  notes:
    - On 111 held-out questions, of which 50 ask how long or how often. A lower log-loss is better.
    - Same verdict is the share of amounts that get it in two units. One range is the share of the
      questions with a plausible amount whose plausible amounts have no gap.
mctaco_trials:
  step: adversarial
  title: Recipes for RoBERTa-base, on held-out dev questions
mctaco_starts:
  step: deberta
  title: Large encoders, on held-out dev questions
mctaco_ingredients:
  step: adversarial
  title: The ingredients of the best answerer, on held-out dev questions
  notes: ["Rows 1 to 6 were timed in bf16, and rows 7 and 8 in fp32, which is several times slower."]
kimura_recipes:
  step: short
  notes: ["Rows 1 and 2 ran in fp32, and the others in bf16. Row 3's minutes include a pause of six."]
