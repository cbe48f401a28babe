"""The import graph of one snapshot, and the questions that it answers."""
