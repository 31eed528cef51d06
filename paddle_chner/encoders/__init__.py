"""Finding and reading the files of BERT- and ERNIE-shaped encoders."""
