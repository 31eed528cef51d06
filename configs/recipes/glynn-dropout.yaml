# The paper's "GLYNN + dropout .5".
extends: glynn
glyphs:
  dropout: [0.5, 0.5]
