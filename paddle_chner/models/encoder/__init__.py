"""BERT and ERNIE: finding their files, reading them, and running them without padding."""
