"""A static import-graph analyzer for JavaScript and TypeScript monorepos."""

__version__ = "1.0.0"
