"""Text to imports, and specifier to target. Knows no database, no git and no rules."""
