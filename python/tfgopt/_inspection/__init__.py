"""`tfgopt inspect` and `tfgopt view`."""
