# The paper's own data and scale, for a GPU. Give `elmo_folder`, and ukWaC as `corpus`.
all:
  datasets: [single, kapelner]
  train: kapelner
  corpus: null
  scorers: [bert_scaled, bert_att]
  tasks: [simlex, simverb, wordsim]
  sentences_per_word: 512
  background_words: 3000000000
  wikipedia_files: 400
  max_words: 0
  dimensions: 400
  min_count: 50
  buckets: 2000000
  repeats: 5

02_prediction:
  models: [mean, length_words, length_chars, bow, forest_lex, mlm_entropy,
           bert, bert_scaled, bert_scaled_lex, bert_uniform, bert_att, bert_att_lex,
           elmo, elmo_scaled, elmo_scaled_lex, elmo_att, elmo_att_lex]
  folds: 10
  test_sets: []
  grid:
    prediction: [{}]
    transfer: [{model: [length_chars, bow, bert, bert_scaled, bert_att]}]

03_attention_ranks:
  per_relation: 0
  grid:
    attention: [{model: [bert_att, occlusion, bert_early, bert_mid, bert_late, position]}]
    attention_luck: [{draws: 200}]
    attention_seeds: [{model: [bert_att, bert_scaled], train: kapelner, seeds: 10}]
    clues: [{model: [bert_att, untrained, occlusion, bert_late], train: kapelner}]
    example_scores: [{model: [bert_att, bert_scaled], train: kapelner}]

04_batch_curricula:
  ks: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512]
  added_ks: [4, 16, 64]
  grid:
    curricula: [{}]
    added_curricula: [{learner: word2vec}]
    curricula_controls: [{learner: word2vec, ranked_by: [oracle, register, remainder]}]

05_nonce2vec:
  tasks: [simlex]
  curricula: [low, non_high, random, non_low, high, representative]
  pool_size: 50
  ks: [2, 4, 6]
  alphas: [0.5, 1, 2]
  epochs: [1, 5]
  grid:
    nonce: [{}]
    nonce_shared: [{}]
    nonce_representative: [{}]
    nonce_crossed: [{}]
    nonce_variants: [{curriculum: [low, random, non_low, high]}]

06_learning_process:
  scorers: [fast]
  learners: [word2vec, fasttext, nonce2vec, additive]
  curricula: [low, random, high, representative]
  probes_per_field: 20
  sentences_per_probe: 512
  test_contexts: 50
  exposures: [1, 2, 4, 8, 16, 32, 64, 128]
  grid:
    process: [{}]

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
      - {model: [best-large, best, best_no_word, fast, best-1, fast-1, mlm_entropy, mpnet, length_chars],
         contexts: [single, passages, school, contrasts, wcl, falsehoods, white]}
    scorer_benchmark:
      - {test: [passages, single, passage_guesses, verb_guesses, definitions, learning,
                school, contrasts, falsehoods]}
    scorer_learning: [{model: [best-large, best, fast, length_chars, guesses]}]
    scorer_variants: [{}]

08_your_own_words:
  grid:
    own_words:
      - check: [blind_round, written_sentences, real_text, senses, own_definitions, difficulty_weights]

09_speed:
  jobs: [score, cross_validate, nonce, pick]
  timed_sentences: 1024
  timed_contexts: 64
  folds: 10
  grid:
    speed: [{scale: [1, 10]}]
