"""Which files exist, the SQLite store of their imports, and queries on it."""
