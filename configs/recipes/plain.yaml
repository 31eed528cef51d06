# The joint paper's ERNIE row: a fine-tuned encoder under a softmax, with the settings of Table 4.
encoder:
  name: ernie-1.0
head:
  kind: softmax
  dropout: 0.1
  decoding: argmax
train:
  epochs: 6
  batch_size: 32
  optimizer: adam
  learning_rate: 5.0e-5
  weight_decay: 0.01
  clip_norm: 1.0
