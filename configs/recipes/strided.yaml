# The baseline, with a vector from four strided convolutions over each picture.
extends: bilstm-crf
glyphs:
  network: strided
