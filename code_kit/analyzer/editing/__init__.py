"""Changes the text of imports: where they stand in a file's own bytes, and how to write them anew."""
