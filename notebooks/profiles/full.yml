# Real data, all of it. Starts from the published rows.
all:
  datasets: [single, natural_passages]
  train: natural_passages
  background_words: 15000000
  wikipedia_files: 400
  max_words: 0
  dimensions: 400
  min_count: 50
  buckets: 2000000
  repeats: 5

01_datasets:
  datasets: [single, natural, natural_more, stories, passages, peelle]

02_prediction:
  models: [mean, length_words, length_chars, bow, forest_lex, mlm_entropy,
           bert, bert_tuned, bert_scaled, bert_uniform, bert_att, bert_att_lex]
  folds: 10
  test_sets: [passages, peelle]
  grid:
    prediction:
      - {dataset: single}
      - {dataset: natural_passages,
         model: [mean, length_words, length_chars, bow, forest_lex, mlm_entropy,
                 bert, bert_scaled, bert_scaled_lex, bert_att, bert_att_lex]}
    folds: [{dataset: natural_passages, folds: 5}]
    seeds: [{model: [bert, bert_scaled, bert_att], seeds: 3}]
    transfer: [{model: [length_chars, bow, mlm_entropy, bert, bert_scaled, bert_att]}]

03_attention_ranks:
  per_relation: 0
  grid:
    attention:
      - {model: bert_att}
      - {model: occlusion, train: single}
      - {model: [untrained, bert_early, bert_mid, bert_late, position]}
    attention_luck: [{draws: 200}]
    attention_seeds:
      - {model: [bert_scaled, bert_att], train: natural_passages, seeds: 10}
    real_clues:
      - {contexts: [labelled, rationales], model: bert_att}
      - {contexts: [labelled, rationales], model: occlusion, train: natural_passages}
      - {contexts: [labelled, rationales],
         model: [best, untrained, bert_early, bert_mid, bert_late, position, nearness, word_length]}
    clues: [{model: [bert_att, untrained, occlusion, bert_late], train: natural_passages}]
    example_scores: [{model: best}, {model: bert_scaled, train: natural_passages}]

04_batch_curricula:
  scorers: [bert_scaled]
  tasks: [simlex, simverb, wordsim, men, mturk]
  sentences_per_word: 128
  ks: [1, 2, 4, 8, 16, 32]
  added_ks: [4, 16]
  repeats: 1
  grid:
    curricula:
      - {task: [simlex, simverb, wordsim, men]}
      - {learner: word2vec, task: wordsim, curriculum: [low, high], k: 64}
      - {learner: word2vec, curriculum: random, k: [1, 2, 4, 8, 16, 32, 64, 128]}
      - {learner: word2vec, scorer: fast, k: [4, 16]}
      - {learner: word2vec, scorer: fast, task: wordsim, curriculum: [low, high], k: [32, 64]}
      - {learner: word2vec, scorer: fast-1, task: simlex, curriculum: [low, random, high], k: [4, 16]}
    added_curricula:
      - {learner: word2vec, task: simlex}
      - {task: [simlex, simverb, wordsim, men], curriculum: [matched_low, matched_high]}
      - {learner: word2vec, curriculum: representative, k: [2, 4, 8, 16]}
      - {learner: fasttext, task: [simlex, simverb, wordsim, men], curriculum: representative, k: [2, 4, 8, 16]}
    curricula_controls:
      - {learner: word2vec, ranked_by: oracle}
      - {learner: word2vec, task: [simlex, simverb], ranked_by: [register, remainder]}
      - {learner: word2vec, scorer: fast, task: [simlex, simverb], ranked_by: [register, remainder]}
    curricula_plain:
      - {learner: word2vec, task: simlex, curriculum: [low, random, high], k: [4, 16]}
    curricula_large:  # not run; the paper's largest choice is k = 256
      - {learner: word2vec, scorer: fast, task: simlex, curriculum: [low, random, high], pool: 512, k: []}

05_nonce2vec:
  scorers: [fast, fast-1]
  curricula: [low, non_high, random, non_low, high, representative]
  sentences_per_word: 512
  pool_size: 50
  ks: [2, 4, 6]
  alphas: [0.5, 1, 2]
  epochs: [1, 5]
  crossed_scorers: [bert_scaled, best, fast, fast-1, length_chars]
  grid:
    nonce:
      - {scorer: fast}
      - {scorer: fast-1, alpha: 1, epochs: 1}
    nonce_shared:
      - {scorer: bert_scaled, seeds: 10}
      - {scorer: bert_scaled, curriculum: [random, non_low], seeds: 40}
    nonce_representative: [{seeds: 3}]
    nonce_crossed: [{}]
    sampled_words: [{scorer: best, words: 100}]
    nonce_variants: [{scorer: bert_scaled, curriculum: [low, random, non_low, high]}]
    nonce_rates:
      - {scorer: bert_scaled, epochs: 1, seeds: 1}
      - {scorer: bert_scaled, epochs: 5, alpha: [1, 2], seeds: 1}
    nonce_benchmarks: [{benchmark: [definitions, chimeras]}]

06_learning_process:
  scorers: [fast, fast-1]
  learners: [word2vec, fasttext, nonce2vec, additive]
  curricula: [low, random, high]
  probes_per_field: 10
  sentences_per_probe: 128
  test_contexts: 20
  exposures: [1, 2, 4, 8, 16, 32]
  background_words: 10000000
  dimensions: 200
  min_count: 30
  repeats: 3
  grid:
    process: [{}, {curriculum: representative, learner: [word2vec, nonce2vec, additive]}]
    genres: [{}]

07_better_scorer:
  controls: [fast-1, best-1]
  large_encoder: FacebookAI/roberta-large
  folds: 10
  lesson_words: 0
  more_labels: true
  networks: 0
  lexicon_words: 60000
  grid:
    support_rivals: [{model: [bert_att, length_chars]}]
    scorer_predictions:
      - {model: [best-large, best, best_no_word, fast, fast-1, mlm_entropy, length_chars],
         contexts: [single, passages, school, contrasts, wcl, falsehoods, white]}
      - {model: [best-1, mpnet], contexts: [passages, school]}
    scorer_benchmark:
      - {test: [passages, single, passage_guesses, verb_guesses, definitions, learning,
                school, contrasts, falsehoods]}
    scorer_learning: [{model: [best-large, best, fast, length_chars, guesses]}]
    scorer_variants: [{}]
    shortlist: [{words: 20, uses: 200}]

08_your_own_words:
  grid:
    own_words:
      - check: [blind_round, written_sentences, real_text, senses, own_definitions, difficulty_weights]

09_speed:
  jobs: [score, cross_validate, nonce, pick]
  timed_sentences: 1024
  timed_words: 10
  folds: 10
  grid:
    speed: [{scale: [1, 10]}]
    rivals: [{scorer: [best-1, fast-1]}]
    memory:
      - {passages: [6783, 67831]}
      - {files: [40, 400]}
