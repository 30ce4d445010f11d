"""The ways of fitting a design."""
