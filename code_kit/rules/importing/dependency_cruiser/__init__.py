"""The config of dependency-cruiser."""
