title: "ERNIE-Joint, Table 2: entities in Weibo"
dataset: weibo
kind: counts
columns: [train, dev, test]
note: The paper leaves out 10 train and 4 test entities that open with a stray I- tag.
rows:
  - {name: PER.NAM, published: {train: 574, dev: 90, test: 111}}
  - {name: ORG.NAM, published: {train: 183, dev: 47, test: 39}}
  - {name: LOC.NAM, published: {train: 56, dev: 6, test: 19}}
  - {name: GPE.NAM, published: {train: 205, dev: 26, test: 47}}
  - {name: PER.NOM, published: {train: 766, dev: 208, test: 170}}
  - {name: ORG.NOM, published: {train: 42, dev: 5, test: 17}}
  - {name: LOC.NOM, published: {train: 51, dev: 6, test: 9}}
  - {name: GPE.NOM, published: {train: 8, dev: 1, test: 2}}
  - {name: entities, published: {train: 1885, dev: 389, test: 414}}
