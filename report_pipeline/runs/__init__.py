"""Unattended work: batches, output folders, schedules and mail.

Only worker processes import the statistics and drawing libraries, so a run with nothing to do is quick.
"""
