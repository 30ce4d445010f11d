"""Repeated measurements of each subject, under `model.time`."""
