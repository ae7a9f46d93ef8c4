# Real data, reduced. The same code as the full profile. Each notebook's parameters cell shows these values.
01_datasets:
  datasets: [single, natural, stories, passages, peelle]

02_prediction:
  grid:
    prediction: [{}]
    transfer: [{model: [length_chars, bow, bert_att]}]

03_attention_ranks:
  grid:
    attention: [{model: [bert_att, occlusion, bert_early, bert_mid, bert_late, position]}]
    attention_luck: [{draws: 200}]
    clues: [{model: [bert_att, untrained, occlusion, bert_late]}]
    example_scores: [{model: bert_att}]

04_batch_curricula:
  tasks: [simlex, men]
  repeats: 1
  grid:
    curricula:
      - {learner: word2vec}
      - {learner: fasttext, task: simlex}
    added_curricula:
      - {learner: word2vec, task: simlex}
      - {learner: word2vec, curriculum: representative, k: [2, 4, 8]}
    curricula_controls: [{learner: word2vec, ranked_by: [oracle, register, remainder]}]

05_nonce2vec:
  sentences_per_word: 96
  ks: [2, 4, 6]
  repeats: 5
  grid:
    nonce: [{}]
    nonce_shared: [{}]
    nonce_representative: [{}]
    nonce_crossed: [{}]
    nonce_variants: [{curriculum: [low, random, non_low, high]}]

06_learning_process:
  learners: [word2vec, fasttext, nonce2vec, additive]
  curricula: [low, random, high]
  background_words: 1000000
  dimensions: 100
  repeats: 2
  grid:
    process: [{}]

07_better_scorer:
  grid:
    support_rivals: [{model: [bert_att, length_chars]}]
    scorer_benchmark:
      - {test: [passages, single, passage_guesses, verb_guesses, definitions, learning,
                school, contrasts, falsehoods]}
    scorer_learning: [{model: [best-large, best, fast, length_chars, guesses]}]

08_your_own_words:
  grid:
    own_words:
      - check: [blind_round, written_sentences, real_text, senses, own_definitions]

09_speed:
  folds: 10
  grid:
    speed: [{scale: 1}]
