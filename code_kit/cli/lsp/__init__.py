"""The language server. Only `code-kit lsp` imports it, and with it pygls."""
