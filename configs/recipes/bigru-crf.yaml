# The joint paper's baseline. The paper gives no sizes or settings, so these are ours.
embedding:
  size: 128
context:
  cell: gru
  size: 128
  dropout: 0.5
head:
  kind: crf
  dropout: 0.5
train:
  epochs: 30
  batch_size: 32
  learning_rate: 5.0e-3
  clip_norm: 5.0
corpora:
  msra:  # chosen on dev, where the constant rate peaks in the eighth epoch and then declines
    context: {dropout: 0.3}
    head: {dropout: 0.3}
    train: {epochs: 12, schedule: linear}
