title: "ERNIE-Joint, Table 5: MSRA"
dataset: msra
columns: [precision, recall, f1]
published:
  Baseline: {precision: 92.54, recall: 88.20, f1: 90.32}
  BERT: {f1: 92.60}
  ERNIE: {precision: 93.35, recall: 94.82, f1: 94.08}
  ERNIE-Joint: {precision: 93.58, recall: 94.82, f1: 94.20}
