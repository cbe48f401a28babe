"""Drafts lanes, and the files of their agents."""
