# ERNIE-Joint: the plain model, which also classifies each sentence by its number of entities.
extends: plain
joint:
  class_edges: null  # balanced on the training data
corpora:
  # The classes that give the counts of the paper's Table 3.
  msra: {joint: {class_edges: [1, 3]}}
  weibo: {joint: {class_edges: [1]}}
