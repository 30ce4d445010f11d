"""Predictions with their intervals, the equation that gives them, and its error on new rows."""
