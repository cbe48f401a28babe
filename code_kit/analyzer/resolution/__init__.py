"""Specifier to target, as the TypeScript compiler and Node would have it in an installed and built checkout."""
