"""Users' own files: recognising one, showing what it would change, and storing it."""
