"""Builds what is released besides the wheel. docs/editors.md says how."""
