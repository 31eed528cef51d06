title: "Glyph NER, Table 3: OntoNotes 5"
dataset: ontonotes
columns: [mean, std, max, p-value]
published:
  BERT-BiLSTM-CRF: {mean: 78.8, std: 0.33, max: 79.09}
  GLYNN: {mean: 79.24, std: 0.16, max: 79.47, p-value: "0.004"}
  GLYNN + dropout .5: {mean: 79.22, std: 0.13, max: 79.35, p-value: "0.005"}
  Strided: {mean: 79.59, std: 0.12, max: 79.73, p-value: "<0.001"}
