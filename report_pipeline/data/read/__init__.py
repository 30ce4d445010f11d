"""One reader for each kind of source. Each is imported only when its format is met."""
