title: "Glyph NER, section 4.4: epochs, on Weibo NAM"
dataset: weibo-nam
columns: [mean, std, max, p-value]
rows:
  - name: GLYNN
    recipe: glynn
    published: {mean: 71.44, std: 1.48, max: 73.9}
  - name: 20 epochs
    recipe: glynn
    settings: {train.epochs: 20}
  - name: 40 epochs
    recipe: glynn
    settings: {train.epochs: 40}
