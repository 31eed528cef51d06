title: "Glyph NER, section 4.4: the autoencoder, on Weibo NAM"
dataset: weibo-nam
columns: [mean, std, max, p-value]
rows:
  - name: GLYNN
    recipe: glynn
    published: {mean: 71.44, std: 1.48, max: 73.9}
  - name: No autoencoder
    recipe: glynn
    settings: {glyphs.autoencoder_epochs: 0}
    published: {mean: 70.98, std: 1.47}
