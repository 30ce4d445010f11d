"""The outcome over time, against what the case mix predicts."""
