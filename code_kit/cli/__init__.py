"""The commands, a reporter for each output format, and the agent hooks."""
