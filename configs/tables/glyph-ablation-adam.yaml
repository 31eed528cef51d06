title: "Glyph NER, section 4.4: Adam, on OntoNotes 5"
dataset: ontonotes
columns: [mean, std, max, p-value]
rows:
  - name: GLYNN
    recipe: glynn
    published: {mean: 79.24, std: 0.16, max: 79.47}
  - name: Adam at 0.001
    recipe: glynn
    settings: {train.optimizer: adam, train.learning_rate: 0.001, train.patience: 5}
    published: {mean: 77.8}
  - name: Adam at 0.0005
    recipe: glynn
    settings: {train.optimizer: adam, train.learning_rate: 0.0005, train.patience: 5}
    published: {mean: 76.64}
  - name: Adam at 0.0001
    recipe: glynn
    settings: {train.optimizer: adam, train.learning_rate: 0.0001, train.patience: 5}
    published: {mean: 77.72}
