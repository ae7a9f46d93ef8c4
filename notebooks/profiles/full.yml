# Real data, all of it. Starts from the published rows.
all:
  fresh: false
  encoder: google-bert/bert-base-cased
  datasets: [single, natural_passages]
  train: natural_passages
  corpus: wikipedia
  max_words: 0
  background_words: 15000000
  repeats: 5

01_datasets:
  datasets: [single, natural, natural_more, stories, passages, peelle]
  repeats: 100

02_prediction:
  models: [mean, length_words, length_chars, bow, forest_lex, mlm_entropy,
           bert, bert_tuned, bert_scaled, bert_uniform, bert_att, bert_att_lex]
  first_set_only: [bert_tuned, bert_uniform]
  folds: 10
  passage_folds: 5
  network_seeds: 3
  test_sets: [passages, peelle]
  transfer_models: [length_chars, bow, mlm_entropy, bert, bert_scaled, bert_att]
  memory_sizes: [6783, 67831]

03_attention_ranks:
  relations: evalution
  per_relation: 0
  occluded_sets: [single]
  clue_sets: [labelled, rationales]

04_batch_curricula:
  scorers: [fast-1, fast, bert_scaled]
  later_learners: 2
  grid_scorers: 2
  tasks: [simlex, simverb, wordsim]
  sentences_per_word: 128
  ks: [1, 2, 4, 8, 16, 32, 64, 128]
  added_ks: [4, 16, 64]
  diversities: [0.25, 0.5, 0.75, 1]
  buckets: 2000000
  fasttext_repeats: 3
  fasttext_other_repeats: 1
  plain_check: true
  large_ks: [256, 512]
  memory_files: [40, 400]

05_nonce2vec:
  scorers: [fast, fast-1]
  tasks: [simlex]
  sentences_per_word: 512
  pool_size: 50
  ks: [2, 4, 6]
  alphas: [0.5, 1, 2]
  epochs: [1, 5]
  crossed_scorers: [bert_scaled, best, fast, fast-1, length_chars]
  best_words: 100
  benchmarks: [definitions, chimeras]

06_learning_process:
  scorers: [fast, fast-1]
  probes_per_field: 10
  sentences_per_probe: 128
  test_contexts: 20
  exposures: [1, 2, 4, 8, 16, 32]
  background_words: 10000000
  dimensions: 200
  min_count: 30
  buckets: 2000000
  repeats: 3
  fiction: true

07_better_scorer:
  shortlist_words: 20
  folds: 10

08_your_own_words:
  checks: [usable_words, right_sense, screening, blind_round, timing]
  text_megabytes: [10, 100]

09_speed:
  rivals: [best-1, fast-1]
  scales: [1, 10]
  timed_contexts: 32
  timed_words: 10
