title: "ERNIE-Joint, Table 5: MSRA"
dataset: msra
columns: [precision, recall, f1]
rows:
  - name: Baseline
    recipe: bigru-crf
    published: {precision: 92.54, recall: 88.2, f1: 90.32}
  - name: BERT
    recipe: plain
    settings: {encoder.name: bert-base-chinese}
    published: {f1: 92.6}
  - name: ERNIE
    recipe: plain
    published: {precision: 93.35, recall: 94.82, f1: 94.08}
  - name: ERNIE-Joint
    recipe: joint
    published: {precision: 93.58, recall: 94.82, f1: 94.2}
