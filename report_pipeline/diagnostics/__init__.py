"""Measurements of a fitted model. They judge nothing."""
