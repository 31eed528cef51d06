title: "Glyph NER, Table 6: Resume"
dataset: resume
columns: [mean, std, max, p-value]
rows:
  - name: BERT-BiLSTM-CRF
    recipe: bilstm-crf
    published: {mean: 94.92, std: 0.51, max: 95.72}
  - name: GLYNN
    recipe: glynn
    published: {mean: 95.61, std: 0.62, max: 96.49, p-value: '0.02'}
  - name: Strided
    recipe: strided
    published: {mean: 95.66, std: 0.47, max: 96.42, p-value: '0.01'}
