"""Seeded monorepos of any size, shaped like real ones."""
