title: "ERNIE-Joint, Table 1: entities in MSRA"
dataset: msra
kind: counts
columns: [train, dev, test]
rows:
  - {name: PER, published: {train: 8144, dev: 884, test: 1864}}
  - {name: ORG, published: {train: 9277, dev: 984, test: 2185}}
  - {name: LOC, published: {train: 16571, dev: 1951, test: 3658}}
  - {name: entities, published: {train: 33992, dev: 3819, test: 7707}}
