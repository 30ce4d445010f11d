"""Time to an event: the partial likelihood of a Cox model, and the curves that need no model."""
