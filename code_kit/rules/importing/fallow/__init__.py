"""The config of fallow."""
