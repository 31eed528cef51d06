"""Chinese named-entity recognition on PaddlePaddle."""
