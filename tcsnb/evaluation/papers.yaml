# The papers' tables, under the names of the plans that repeat them. Scores are percentages, as
# printed, in the order of `measures`. The first row is the baseline. See papers.py for the keys.

kimura_table3:
  title: "Kimura et al. (2021), Table 3: multi-step fine-tuning of BERT-base"
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: MC-TACO, scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}
    - {step: timeml, label: TimeML → MC-TACO, scores: [41.3, 70.3], cross_validation: [40.2, 67.1]}
    - {step: matres, label: MATRES → MC-TACO, scores: [39.6, 69.2], cross_validation: [42.0, 69.4]}
    - {step: timeml_matres, label: TimeML + MATRES → MC-TACO, scores: [40.2, 70.2], cross_validation: [40.9, 67.7]}
    - {step: cosmosqa, label: CosmosQA → MC-TACO, scores: [42.2, 70.4], cross_validation: [41.7, 68.9]}
    - {step: swag, label: SWAG → MC-TACO, scores: [43.0, 71.7], cross_validation: [42.0, 67.8]}

kimura_table4:
  title: "Kimura et al. (2021), Table 4: multi-step fine-tuning of BERT-large"
  notes: ["The last row is the first of Table 3."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: large, label: MC-TACO, scores: [42.6, 70.9], cross_validation: [42.9, 71.0]}
    - {step: timeml, label: TimeML → MC-TACO, scores: [44.8, 72.8], cross_validation: [43.7, 70.8]}
    - {step: cosmosqa, label: CosmosQA → MC-TACO, scores: [46.3, 73.4], cross_validation: [43.6, 70.7]}
    - {step: swag, label: SWAG → MC-TACO, scores: [46.2, 73.6], cross_validation: [44.7, 72.6]}
    - {step: baseline, label: 'MC-TACO, BERT-base', scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}

kimura_table5:
  title: "Kimura et al. (2021), Table 5: TAPT with random masks"
  notes: ["The baseline is that of Table 3."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: No TAPT, scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}
    - {step: adapted, label: 'Random words, 15% masked', scores: [44.5, 71.9], cross_validation: [45.2, 72.4], cell: {mask_rate: '0.15'}}
    - {step: adapted, label: 'Random words, 30% masked', scores: [43.5, 71.9], cross_validation: [44.3, 71.3], cell: {mask_rate: '0.3'}}
    - {step: adapted, label: 'Random words, 60% masked', scores: [42.8, 71.1], cross_validation: [44.6, 69.9], cell: {mask_rate: '0.6'}}

kimura_table6:
  title: "Kimura et al. (2021), Table 6: TAPT on the top half by TF-IDF"
  notes: ["The baseline is that of Table 3."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: No TAPT, scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}
    - {step: adapted, label: 'NLTK stop words, 15% masked', scores: [43.3, 71.7], cross_validation: [43.9, 69.4], cell: {stop_words: nltk, mask_rate: '0.15'}}
    - {step: adapted, label: 'NLTK stop words, 30% masked', scores: [43.5, 71.7], cross_validation: [44.3, 70.9], cell: {stop_words: nltk, mask_rate: '0.3'}}
    - {step: adapted, label: 'NLTK stop words, 45% masked', scores: [44.4, 72.3], cross_validation: [42.4, 69.6], cell: {stop_words: nltk, mask_rate: '0.45'}}
    - {step: adapted, label: 'NLTK stop words, 60% masked', scores: [43.5, 71.7], cross_validation: [44.3, 71.0], cell: {stop_words: nltk, mask_rate: '0.6'}}
    - {step: adapted, label: 'sklearn stop words, 15% masked', scores: [42.0, 70.9], cross_validation: [43.6, 71.4], cell: {stop_words: sklearn, mask_rate: '0.15'}}
    - {step: adapted, label: 'sklearn stop words, 30% masked', scores: [43.0, 71.0], cross_validation: [45.3, 71.2], cell: {stop_words: sklearn, mask_rate: '0.3'}}
    - {step: adapted, label: 'sklearn stop words, 45% masked', scores: [43.0, 71.4], cross_validation: [46.0, 72.5], cell: {stop_words: sklearn, mask_rate: '0.45'}}
    - {step: adapted, label: 'sklearn stop words, 60% masked', scores: [41.7, 70.7], cross_validation: [45.8, 71.4], cell: {stop_words: sklearn, mask_rate: '0.6'}}

kimura_table7:
  title: "Kimura et al. (2021), Table 7: TAPT on the top half by TF-IDF, with time words"
  notes: ["The baseline is that of Table 3."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: No TAPT, scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}
    - {step: adapted, label: 'sklearn less time words, 15% masked', scores: [42.6, 70.6], cross_validation: [42.4, 69.9], cell: {stop_words: sklearn_less_time, mask_rate: '0.15'}}
    - {step: adapted, label: 'sklearn less time words, 30% masked', scores: [43.2, 71.2], cross_validation: [43.5, 69.9], cell: {stop_words: sklearn_less_time, mask_rate: '0.3'}}
    - {step: adapted, label: 'sklearn less time words, 45% masked', scores: [44.1, 71.8], cross_validation: [43.8, 71.3], cell: {stop_words: sklearn_less_time, mask_rate: '0.45'}}
    - {step: adapted, label: 'sklearn less time words, 60% masked', scores: [43.3, 71.5], cross_validation: [44.3, 71.1], cell: {stop_words: sklearn_less_time, mask_rate: '0.6'}}

kimura_table8:
  title: "Kimura et al. (2021), Table 8: TAPT on all words over a TF-IDF threshold"
  notes: ["The baseline is that of Table 3. Our share masked leaves out stop words."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
    - {metric: masked_content_share, heading: Masked, step: tapt}
  rows:
    - {step: baseline, label: No TAPT, scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.35', scores: [41.8, 70.4, 19.3], cross_validation: [42.5, 69.2], cell: {stop_words: nltk, tfidf_threshold: '0.35'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.3', scores: [42.5, 71.0, 28.5], cross_validation: [40.9, 69.5], cell: {stop_words: nltk, tfidf_threshold: '0.3'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.25', scores: [41.8, 70.7, 45.6], cross_validation: [42.8, 69.0], cell: {stop_words: nltk, tfidf_threshold: '0.25'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.35', scores: [42.5, 71.2, 22.6], cross_validation: [43.2, 68.8], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.35'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.3', scores: [42.0, 70.3, 31.2], cross_validation: [40.9, 68.1], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.3'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.25', scores: [42.5, 71.0, 43.2], cross_validation: [44.6, 70.3], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.25'}}

kimura_table9:
  title: "Kimura et al. (2021), Table 9: TAPT on some of the words over a TF-IDF threshold"
  notes: ["The baseline is that of Table 3."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: No TAPT, scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.35, 15% masked', scores: [43.0, 71.2], cross_validation: [44.0, 71.0], cell: {stop_words: nltk, tfidf_threshold: '0.35', mask_rate: '0.15'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.35, 30% masked', scores: [43.6, 71.2], cross_validation: [44.6, 70.8], cell: {stop_words: nltk, tfidf_threshold: '0.35', mask_rate: '0.3'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.35, 45% masked', scores: [43.5, 71.3], cross_validation: [44.1, 71.4], cell: {stop_words: nltk, tfidf_threshold: '0.35', mask_rate: '0.45'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.35, 60% masked', scores: [44.2, 72.8], cross_validation: [43.1, 70.3], cell: {stop_words: nltk, tfidf_threshold: '0.35', mask_rate: '0.6'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.3, 15% masked', scores: [43.1, 71.0], cross_validation: [44.9, 71.1], cell: {stop_words: nltk, tfidf_threshold: '0.3', mask_rate: '0.15'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.3, 30% masked', scores: [43.5, 71.6], cross_validation: [44.7, 71.5], cell: {stop_words: nltk, tfidf_threshold: '0.3', mask_rate: '0.3'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.3, 45% masked', scores: [43.2, 71.8], cross_validation: [44.1, 71.2], cell: {stop_words: nltk, tfidf_threshold: '0.3', mask_rate: '0.45'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.3, 60% masked', scores: [44.1, 71.8], cross_validation: [44.3, 71.6], cell: {stop_words: nltk, tfidf_threshold: '0.3', mask_rate: '0.6'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.25, 15% masked', scores: [43.6, 71.4], cross_validation: [43.2, 70.6], cell: {stop_words: nltk, tfidf_threshold: '0.25', mask_rate: '0.15'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.25, 30% masked', scores: [43.8, 71.0], cross_validation: [44.7, 72.8], cell: {stop_words: nltk, tfidf_threshold: '0.25', mask_rate: '0.3'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.25, 45% masked', scores: [42.8, 72.0], cross_validation: [44.2, 70.8], cell: {stop_words: nltk, tfidf_threshold: '0.25', mask_rate: '0.45'}}
    - {step: adapted, label: 'NLTK stop words, TF-IDF over 0.25, 60% masked', scores: [42.0, 71.0], cross_validation: [44.7, 70.3], cell: {stop_words: nltk, tfidf_threshold: '0.25', mask_rate: '0.6'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.35, 15% masked', scores: [42.3, 71.3], cross_validation: [44.3, 71.8], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.35', mask_rate: '0.15'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.35, 30% masked', scores: [45.0, 72.1], cross_validation: [45.8, 70.9], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.35', mask_rate: '0.3'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.35, 45% masked', scores: [42.9, 70.9], cross_validation: [44.8, 72.1], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.35', mask_rate: '0.45'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.35, 60% masked', scores: [45.0, 71.9], cross_validation: [42.6, 68.3], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.35', mask_rate: '0.6'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.3, 15% masked', scores: [44.7, 72.5], cross_validation: [43.6, 71.0], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.3', mask_rate: '0.15'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.3, 30% masked', scores: [42.6, 71.1], cross_validation: [44.8, 71.9], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.3', mask_rate: '0.3'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.3, 45% masked', scores: [42.8, 70.8], cross_validation: [42.5, 70.1], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.3', mask_rate: '0.45'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.3, 60% masked', scores: [43.1, 71.3], cross_validation: [44.8, 70.9], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.3', mask_rate: '0.6'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.25, 15% masked', scores: [42.9, 71.3], cross_validation: [43.6, 70.7], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.25', mask_rate: '0.15'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.25, 30% masked', scores: [43.4, 71.6], cross_validation: [43.8, 71.0], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.25', mask_rate: '0.3'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.25, 45% masked', scores: [42.9, 71.3], cross_validation: [45.6, 70.6], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.25', mask_rate: '0.45'}}
    - {step: adapted, label: 'sklearn less time words, TF-IDF over 0.25, 60% masked', scores: [43.7, 71.7], cross_validation: [43.3, 68.8], cell: {stop_words: sklearn_less_time, tfidf_threshold: '0.25', mask_rate: '0.6'}}

kimura_table10:
  title: "Kimura et al. (2021), Table 10: temporal TAPT"
  notes: ["The baseline is that of Table 3."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: No TAPT, scores: [40.9, 69.9], cross_validation: [42.1, 68.2]}
    - {step: temporal100, label: 'Time words 100%, others 0%', scores: [42.7, 71.0], cross_validation: [46.6, 71.7]}
    - {step: temporal90, label: 'Time words 90%, others 10%', scores: [44.1, 71.6], cross_validation: [43.3, 70.1]}
    - {step: temporal80, label: 'Time words 80%, others 20%', scores: [45.1, 72.7], cross_validation: [44.3, 70.7]}
    - {step: temporal70, label: 'Time words 70%, others 30%', scores: [42.9, 71.9], cross_validation: [42.6, 69.5]}

kimura_table11:
  title: "Kimura et al. (2021), Table 11: majority votes"
  notes: ["The single models are those of Tables 3, 5 and 10. The paper's text names pattern 4's members; the third member of each other pattern is inferred."]
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: MC-TACO, scores: [40.9, 69.9]}
    - {step: timeml, label: TimeML → MC-TACO, scores: [41.3, 70.3]}
    - {step: cosmosqa, label: CosmosQA → MC-TACO, scores: [42.2, 70.4]}
    - {step: swag, label: SWAG → MC-TACO, scores: [43.0, 71.7]}
    - {step: random15, label: Random TAPT, scores: [44.5, 71.9]}
    - {step: temporal80, label: Temporal TAPT, scores: [45.1, 72.7]}
    - {step: pattern1, label: 'Pattern 1: CosmosQA, SWAG, MC-TACO', scores: [45.0, 72.9]}
    - {step: pattern2, label: 'Pattern 2: CosmosQA, SWAG, TimeML', scores: [45.6, 73.2]}
    - {step: pattern3, label: 'Pattern 3: CosmosQA, SWAG, random TAPT', scores: [44.4, 72.0]}
    - {step: pattern4, label: 'Pattern 4: CosmosQA, SWAG, temporal TAPT', scores: [46.5, 73.9]}

kimura_table12:
  title: "Kimura et al. (2021), Table 12: the best ensemble and the systems of Zhou et al. (2019)"
  measures:
    - {metric: em, heading: EM}
    - {metric: f1, heading: F1}
  rows:
    - {step: baseline, label: BERT, scores: [39.6, 66.1]}
    - {step: normalized, label: BERT + unit normalization, scores: [42.7, 69.9]}
    - {step: pattern4, label: 'Pattern 4: CosmosQA, SWAG, temporal TAPT', scores: [46.5, 73.9]}
    - {step: null, label: Human, scores: [75.8, 87.1]}

kimura_table13:
  title: "Kimura et al. (2021), Table 13: the best ensemble and TacoLM, by category"
  notes: ["BERT and TacoLM read augmented answers, as in Zhou et al. (2020)."]
  measures:
    - {metric: by_category.Event Duration.em, heading: Event Duration EM}
    - {metric: by_category.Event Ordering.em, heading: Event Ordering EM}
    - {metric: by_category.Stationarity.em, heading: Stationarity EM}
    - {metric: by_category.Frequency.em, heading: Frequency EM}
    - {metric: by_category.Typical Time.em, heading: Typical Time EM}
  rows:
    - {step: bert, label: BERT, scores: [33.4, 36.5, 57.6, 43.3, 39.5]}
    - {step: tacolm, label: TacoLM, scores: [34.6, 35.1, 57.9, 45.1, 40.9]}
    - {step: pattern4, label: Pattern 4, scores: [36.9, 46.0, 59.3, 49.3, 46.2]}

tacolm_table2:
  title: "Zhou et al. (2020), Table 2: TimeBank"
  notes: ["Our copy of the paper has lost this table. Its text puts TacoLM 7 to 11% ahead."]
  resampled: sentences
  measures:
    - {metric: accuracy, heading: Accuracy}
    - {metric: by_class.shorter.f1, heading: 'F1, under a day'}
    - {metric: by_class.longer.f1, heading: 'F1, longer'}
  rows:
    - {step: bert, label: BERT}
    - {step: tacolm, label: TacoLM}

tacolm_table3:
  title: "Zhou et al. (2020), Table 3: HiEve"
  resampled: documents
  measures:
    - {metric: by_class.unrelated.f1, heading: NoRel F1}
    - {metric: by_class.coreference.f1, heading: Coref F1}
    # The authors' scorer prints C-P for the pairs whose first event is the parent.
    - {metric: by_class.parent_child.f1, heading: C-P F1}
    - {metric: by_class.child_parent.f1, heading: P-C F1}
  rows:
    - {step: bert, label: BERT, scores: [90.5, 47.9, 40.7, 40.6]}
    - {step: tacolm, label: TacoLM, scores: [91.3, 51.5, 49.4, 48.5]}

tacolm_table4:
  title: "Zhou et al. (2020), Table 4: MC-TACO with augmented answers"
  notes: ["Our copy of the paper has lost this table. Its scores are as Kimura et al. (2021) quote them."]
  measures:
    - {metric: by_category.Event Duration.em, heading: Event Duration EM}
    - {metric: by_category.Event Ordering.em, heading: Event Ordering EM}
    - {metric: by_category.Stationarity.em, heading: Stationarity EM}
    - {metric: by_category.Frequency.em, heading: Frequency EM}
    - {metric: by_category.Typical Time.em, heading: Typical Time EM}
  rows:
    - {step: bert, label: BERT, scores: [33.4, 36.5, 57.6, 43.3, 39.5]}
    - {step: tacolm, label: TacoLM, scores: [34.6, 35.1, 57.9, 45.1, 40.9]}
