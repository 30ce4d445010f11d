"""Numbers, table cells and findings to text."""
