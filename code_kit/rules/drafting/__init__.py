"""Drafts layers from the code as it is."""
