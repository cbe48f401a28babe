"""Drafts the rules of other tools. A rule comes over with the meaning that it has there, or is listed as left out."""
