"""The config: its model, its validation, and how two differ."""
