"""Reads and writes checkpoints: tensor bundles, and the V1 format."""
