"""Models as ONNX or Paddle Inference graphs: writing them, checking them and running them."""
