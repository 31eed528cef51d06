title: "Glyph NER, Table 4: Weibo NAM"
dataset: weibo-nam
columns: [mean, std, max, p-value]
published:
  BERT-BiLSTM-CRF: {mean: 69.9, std: 1.4, max: 71.8}
  GLYNN: {mean: 71.44, std: 1.48, max: 73.9, p-value: "0.003"}
  GLYNN + dropout .5: {mean: 71.34, std: 1.2, max: 73.36, p-value: "0.003"}
  Strided: {mean: 71.34, std: 1.48, max: 73.35, p-value: "0.005"}
