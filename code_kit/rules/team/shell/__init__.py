"""The rules for shell commands."""
