# The glyph paper's baseline: frozen BERT under a BiLSTM and a CRF, with the settings of Table 2.
encoder:
  name: bert-base-chinese
  frozen: true
  last_layers: 4
context:
  cell: lstm
  size: 256
  dropout: 0.5
head:
  kind: crf
  dropout: 0.5
train:
  epochs: 30
  batch_size: 8
  optimizer: adafactor
  learning_rate: 3.0e-2  # the paper gives none, so it was chosen on dev: docs/glyph-models.md
  schedule: cosine-restarts
  first_decay_steps: 1000
  weight_decay: 0.005
  clip_norm: 1.0
  chunk_characters: 4096  # any batch of 8 goes whole, so batch norm sees all of it
corpora:
  resume: {train: {epochs: 20}}
