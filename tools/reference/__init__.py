"""The renderers of tools/generate_reference.py. Each yields the Markdown blocks of a page."""
