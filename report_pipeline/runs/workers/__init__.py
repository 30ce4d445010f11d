"""Processes that do the work, here or on a cluster."""
