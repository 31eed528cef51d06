title: "Glyph NER, Table 3: OntoNotes 5"
dataset: ontonotes
columns: [mean, std, max, p-value]
rows:
  - name: BERT-BiLSTM-CRF
    recipe: bilstm-crf
    published: {mean: 78.8, std: 0.33, max: 79.09}
  - name: GLYNN
    recipe: glynn
    published: {mean: 79.24, std: 0.16, max: 79.47, p-value: '0.004'}
  - name: GLYNN + dropout .5
    recipe: glynn-dropout
    published: {mean: 79.22, std: 0.13, max: 79.35, p-value: '0.005'}
  - name: Strided
    recipe: strided
    published: {mean: 79.59, std: 0.12, max: 79.73, p-value: <0.001}
