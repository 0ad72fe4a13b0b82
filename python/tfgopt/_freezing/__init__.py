"""Optimizes a graph together with its MetaGraph: `plan` decides, and `apply` does it."""
