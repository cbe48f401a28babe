"""Walks and orders over plain edges. They know nothing of files or imports."""
