"""The hook that coding agents call."""
