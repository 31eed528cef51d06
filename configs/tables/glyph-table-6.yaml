title: "Glyph NER, Table 6: Resume"
dataset: resume
columns: [mean, std, max, p-value]
published:
  BERT-BiLSTM-CRF: {mean: 94.92, std: 0.51, max: 95.72}
  GLYNN: {mean: 95.61, std: 0.62, max: 96.49, p-value: "0.02"}
  Strided: {mean: 95.66, std: 0.47, max: 96.42, p-value: "0.01"}
