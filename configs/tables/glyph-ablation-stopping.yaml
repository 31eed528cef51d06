title: "Glyph NER, section 4.4: early stopping, on OntoNotes 5"
dataset: ontonotes
columns: [mean, std, max, p-value]
rows:
  - name: GLYNN
    recipe: glynn
    published: {mean: 79.24, std: 0.16, max: 79.47}
  - name: Patience 3
    recipe: glynn
    settings: {train.patience: 3}
  - name: Patience 5
    recipe: glynn
    settings: {train.patience: 5}
