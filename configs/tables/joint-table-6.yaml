title: "ERNIE-Joint, Table 6: Weibo"
dataset: weibo
columns: [named, nominal, overall]
published:
  Baseline: {named: 49.02, nominal: 58.80, overall: 53.80}
  BERT: {named: 60.70, nominal: 69.99, overall: 68.12}
  ERNIE: {named: 60.88, nominal: 70.98, overall: 68.20}
  ERNIE-Joint: {named: 62.33, nominal: 71.17, overall: 69.08}
