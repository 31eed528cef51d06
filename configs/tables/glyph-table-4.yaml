title: "Glyph NER, Table 4: Weibo NAM"
dataset: weibo-nam
columns: [mean, std, max, p-value]
rows:
  - name: BERT-BiLSTM-CRF
    recipe: bilstm-crf
    published: {mean: 69.9, std: 1.4, max: 71.8}
  - name: GLYNN
    recipe: glynn
    published: {mean: 71.44, std: 1.48, max: 73.9, p-value: '0.003'}
  - name: GLYNN + dropout .5
    recipe: glynn-dropout
    published: {mean: 71.34, std: 1.2, max: 73.36, p-value: '0.003'}
  - name: Strided
    recipe: strided
    published: {mean: 71.34, std: 1.48, max: 73.35, p-value: '0.005'}
