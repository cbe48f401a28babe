"""The plan and the specs of a project, and how far the work on them is."""
