"""Training of the networks, with PyTorch."""
