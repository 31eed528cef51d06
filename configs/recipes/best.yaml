# The fast recipe's head, with the whole encoder fine-tuned under it.
extends: fast
encoder:
  frozen: false
train:
  epochs: 6
  learning_rate: 3.0e-5
  head_rate: 2.0e-3  # the head starts from nothing
