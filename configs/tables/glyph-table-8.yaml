title: "Glyph NER, Table 8: Weibo NAM with non-Chinese pictures"
dataset: weibo-nam
columns: [mean, std, max, p-value]
rows:
  - name: GLYNN + dropout .5
    recipe: glynn-dropout
    settings: {glyphs.non_chinese: true}
    published: {mean: 70.83, std: 1.18, max: 73.61}
  - name: GLYNN
    recipe: glynn
    settings: {glyphs.non_chinese: true}
    published: {mean: 70.7, std: 1.55, max: 73.25}
  - name: Strided
    recipe: strided
    settings: {glyphs.non_chinese: true}
    published: {mean: 70.7, std: 1.6, max: 73.81}
