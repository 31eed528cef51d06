# A fine-tuned encoder under a head that scores whole spans, for nested or overlapping entities.
encoder:
  name: ernie-1.0
head:
  kind: span
  dropout: 0.1
train:
  epochs: 6
  batch_size: 16
  learning_rate: 5.0e-5
  head_rate: 2.0e-3  # the head starts from nothing
  schedule: linear
