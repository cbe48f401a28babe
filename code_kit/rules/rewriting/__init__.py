"""Plans and writes the changes of `fix` and `move`, and finds the way out that advice names."""
