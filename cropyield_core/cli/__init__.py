"""The `cropyield` command."""
