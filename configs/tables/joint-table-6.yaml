title: "ERNIE-Joint, Table 6: Weibo"
dataset: weibo
columns: [named, nominal, overall]
rows:
  - name: Baseline
    recipe: bigru-crf
    published: {named: 49.02, nominal: 58.8, overall: 53.8}
  - name: BERT
    recipe: plain
    settings: {encoder.name: bert-base-chinese}
    published: {named: 60.7, nominal: 69.99, overall: 68.12}
  - name: ERNIE
    recipe: plain
    published: {named: 60.88, nominal: 70.98, overall: 68.2}
  - name: ERNIE-Joint
    recipe: joint
    published: {named: 62.33, nominal: 71.17, overall: 69.08}
