"""Adds the hooks to the coding agents' settings, and the gate to CI."""
