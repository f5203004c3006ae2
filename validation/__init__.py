"""Generators and scorers that share no code with Driftline, so that they can check it."""
