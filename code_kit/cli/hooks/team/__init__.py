"""A team's rules in the hook. They are loaded only for a config with a `lead`."""
