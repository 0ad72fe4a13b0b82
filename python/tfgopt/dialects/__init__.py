"""Python classes for the `tfg`, `tf` and `tf_type` dialects, and MLIR's `builtin` and `func`."""
