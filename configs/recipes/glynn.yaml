# The baseline, with a vector from GLYNN, which starts from its autoencoder.
extends: bilstm-crf
glyphs:
  network: glynn
  dropout: [0.3, 0.5]
  autoencoder_epochs: 200
