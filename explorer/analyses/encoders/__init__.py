"""Running a sentence model from its files, with ONNX Runtime and without PyTorch."""
