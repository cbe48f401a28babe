"""What `eslint --print-config` prints: one module for each rule or plugin."""
