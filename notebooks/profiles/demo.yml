# Built-in data; only encoders are downloaded. The numbers are not findings.
all:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  datasets: [demo]
  train: demo
  corpus: demo
  max_words: 30
  background_words: 100000
  background_epochs: 3
  dimensions: 50
  min_count: 5
  buckets: 5000
  repeats: 2

02_prediction:
  models: [mean, length_words, length_chars, bow, forest_lex,
           bert, bert_scaled, bert_uniform, bert_att, bert_att_lex]
  test_sets: []
  grid:
    prediction: [{}]
    transfer: [{model: [length_chars, bow, bert_scaled, bert_att]}]

03_attention_ranks:
  relations: demo
  per_relation: 0
  grid:
    attention: [{model: [bert_att, occlusion, bert_early, bert_mid, bert_late, position]}]
    attention_luck: [{draws: 200}]
    attention_seeds: [{model: [bert_att, bert_scaled], seeds: 1}]
    clues: [{model: [bert_att, untrained, occlusion, bert_late]}]
    example_scores: [{model: [bert_att, bert_scaled]}]

04_batch_curricula:
  sentences_per_word: 8
  ks: [1, 2, 4]
  added_ks: [2]
  repeats: 1
  grid:
    curricula: [{}]
    added_curricula: [{learner: word2vec}]
    curricula_controls: [{learner: word2vec, ranked_by: [oracle, register, remainder]}]

05_nonce2vec:
  sentences_per_word: 32
  pool_size: 6
  ks: [2, 4, 6]
  grid:
    nonce: [{}]
    nonce_shared: [{}]
    nonce_representative: [{}]
    nonce_crossed: [{}]
    nonce_variants: [{curriculum: [low, random, non_low, high]}]

06_learning_process:
  learners: [word2vec, fasttext, nonce2vec, additive]
  curricula: [random, high, representative]
  probes_per_field: 2
  sentences_per_probe: 16
  test_contexts: 4
  exposures: [1, 2, 4]
  grid:
    process: [{}]

07_better_scorer:
  controls: []
  lesson_set: demo
  lesson_words: 12
  support_set: demo
  guess_set: demo
  lexicon_words: 4000
  grid:
    scorer_benchmark: [{test: [contrasts, falsehoods]}]

08_your_own_words:
  grid:
    own_words:
      - check: [blind_round, written_sentences, own_definitions]

09_speed:
  jobs: [nonce]
  timed_on: demo
  timed_sentences: 64
  timed_contexts: 16
  timed_words: 5
  folds: 10
  grid:
    speed: [{scale: 1}]
