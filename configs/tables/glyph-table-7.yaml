title: "Glyph NER, Table 7: MSRA (the SIGHAN split)"
dataset: msra-sighan
columns: [mean, std, max, p-value]
rows:
  - name: BERT-BiLSTM-CRF
    recipe: bilstm-crf
    published: {mean: 95.05, std: 0.41, max: 95.3}
  - name: GLYNN
    recipe: glynn
    published: {mean: 95.07, std: 0.48, max: 96.49, p-value: '0.8'}
  - name: Strided
    recipe: strided
    published: {mean: 95.21, std: 0.42, max: 95.63, p-value: '0.67'}
