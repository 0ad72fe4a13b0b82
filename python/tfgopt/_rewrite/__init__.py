"""Passes and rules written in Python. MLIR's bindings load only when one is used."""
