"""What `tfgopt optimize` shows: text, an HTML page, and progress."""
