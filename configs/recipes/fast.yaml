# The least time to a good model: the encoder reads each text once, and only the head learns.
encoder:
  name: ernie-1.0
  frozen: true
  last_layers: 4
context:
  cell: lstm
  size: 128
  dropout: 0.3
head:
  kind: span
  dropout: 0.3
  smoothing: 0.1
  threshold: 0.35  # F1 gains from any span whose probability is over half the F1 itself
train:
  epochs: 8
  batch_size: 16
  fewest_batches: 60  # the head starts from nothing, and needs some 500 steps
  learning_rate: 2.0e-3
  schedule: linear
