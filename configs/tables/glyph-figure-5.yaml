title: "Glyph NER, Figure 5: GLYNN's loss on OntoNotes 5"
dataset: ontonotes
kind: curves
columns: [loss, dev loss]
rows:
  - name: GLYNN
    recipe: glynn
