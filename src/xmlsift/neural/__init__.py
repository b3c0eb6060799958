"""Neural models, run by ONNX Runtime. Nothing here is loaded unless an option asks for it."""
