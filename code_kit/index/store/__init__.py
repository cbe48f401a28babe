"""The SQLite file, and the parsers that fill it."""
