"""Bytes to a typed table, with a count of what was dropped and why."""
