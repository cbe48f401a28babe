"""Checks a project's setup, and tries its installed hooks."""
