"""The config, one module for each kind of rule, and the baseline. Returns data and prints nothing."""
