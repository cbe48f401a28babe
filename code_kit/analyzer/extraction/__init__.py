"""A file's text to its imports and exports."""
