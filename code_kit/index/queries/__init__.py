"""One module for each thing that users ask of the graph. Each returns data."""
