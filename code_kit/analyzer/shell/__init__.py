"""A shell script to the commands that it runs."""
