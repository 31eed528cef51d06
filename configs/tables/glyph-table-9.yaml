title: "Glyph NER, Table 9: OntoNotes 5 with non-Chinese pictures"
dataset: ontonotes
columns: [mean, std, max, p-value]
rows:
  - name: GLYNN + dropout .5
    recipe: glynn-dropout
    settings: {glyphs.non_chinese: true}
    published: {mean: 79.31, std: 0.19, max: 79.59}
  - name: GLYNN
    recipe: glynn
    settings: {glyphs.non_chinese: true}
    published: {mean: 79.27, std: 0.04, max: 79.33}
  - name: Strided
    recipe: strided
    settings: {glyphs.non_chinese: true}
    published: {mean: 78.95, std: 0.26, max: 79.21}
