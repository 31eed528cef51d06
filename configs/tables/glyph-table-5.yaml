title: "Glyph NER, Table 5: Weibo"
dataset: weibo
columns: [mean, std, max, p-value]
rows:
  - name: BERT-BiLSTM-CRF
    recipe: bilstm-crf
    published: {mean: 68.68, std: 1.07, max: 70.79}
  - name: GLYNN
    recipe: glynn
    published: {mean: 69.2, std: 1.11, max: 71.81, p-value: '0.03'}
  - name: GLYNN + dropout .5
    recipe: glynn-dropout
    published: {mean: 69.01, std: 1.11, max: 71.58, p-value: '0.18'}
  - name: Strided
    recipe: strided
    published: {mean: 68.67, std: 0.97, max: 70.7, p-value: '0.97'}
