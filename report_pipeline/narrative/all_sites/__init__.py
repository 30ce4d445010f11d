"""The report on all sites together."""
