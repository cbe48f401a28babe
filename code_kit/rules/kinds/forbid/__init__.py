"""`forbid`: files that some selectors name do not import what others name. `tags` gives files names for that."""
