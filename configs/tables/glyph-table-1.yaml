title: "Glyph NER, Table 1: the corpora"
kind: counts
columns: [train, dev, test]
note: The paper's Weibo counts match neither public release. Our msra-sighan dev comes out of train.
rows:
  - {name: characters, dataset: ontonotes, published: {train: 1.2M, dev: 178K, test: 149K}}
  - {name: entities, dataset: ontonotes, published: {train: 65K, dev: 9401, test: 7785}}
  - {name: sentences, dataset: ontonotes, published: {train: 37K, dev: 6217, test: 4293}}
  - {name: characters, dataset: weibo-nam, published: {train: 1855, dev: 379, test: 405}}
  - {name: entities, dataset: weibo-nam, published: {train: 957, dev: 153, test: 211}}
  - {name: sentences, dataset: weibo-nam, published: {train: 1350, dev: 270, test: 270}}
  - {name: characters, dataset: resume, published: {train: 124.1k, dev: 13.9k, test: 15.1k}}
  - {name: entities, dataset: resume, published: {train: 13.4k, dev: 1497, test: 1630}}
  - {name: sentences, dataset: resume, published: {train: 3.8k, dev: 0.46k, test: 0.48k}}
  - {name: characters, dataset: msra-sighan, published: {train: 2169.9k, test: 172.6k}}
  - {name: entities, dataset: msra-sighan, published: {train: 75k, test: 6.1k}}
  - {name: sentences, dataset: msra-sighan, published: {train: 46.4k, test: 4.4k}}
