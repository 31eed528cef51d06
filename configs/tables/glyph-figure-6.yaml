title: "Glyph NER, Figure 6: GLYNN's F1 by epoch"
kind: curves
columns: [dev F1, test F1]
rows:
  - name: Weibo NAM
    recipe: glynn
    dataset: weibo-nam
    settings: {train.epochs: 40, train.track_test: true}
  - name: OntoNotes 5
    recipe: glynn
    dataset: ontonotes
    settings: {train.epochs: 40, train.track_test: true}
