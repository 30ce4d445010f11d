"""The sentences of the Methods section."""
