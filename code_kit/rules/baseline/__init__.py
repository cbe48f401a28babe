"""The violations that are excused, and how they are recognised over time."""
