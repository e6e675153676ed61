"""Apache OpenNLP: its model files, descriptors, trainers and tools, on our engine."""
