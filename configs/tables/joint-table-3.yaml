title: "ERNIE-Joint, Table 3: sentence classes"
kind: counts
columns: [train, dev, test]
note: The paper's 4073 is a misprint for 4703.
rows:
  - {name: class A, dataset: msra, published: {train: 8153, dev: 918, test: 1832}}
  - {name: class B, dataset: msra, published: {train: 8008, dev: 860, test: 1699}}
  - {name: class C, dataset: msra, published: {train: 4073, dev: 540, test: 1105}}
  - {name: class A, dataset: weibo, published: {train: 612, dev: 123, test: 107}}
  - {name: class B, dataset: weibo, published: {train: 738, dev: 147, test: 163}}
