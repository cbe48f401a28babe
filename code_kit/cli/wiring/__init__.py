"""Connects a project to its coding agents and to CI, and checks that connection."""
