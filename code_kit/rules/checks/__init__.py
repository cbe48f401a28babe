"""What is judged and against what: a tree, a branch, an edit, or an agent's work since its start."""
