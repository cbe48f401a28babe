"""The rules for a team of agents: lanes, approvals, gates, shell commands and checks. A `lead` switches them on."""
