"""The config: its schema, section by section, and its loading."""
