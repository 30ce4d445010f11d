"""Notices when an export differs too much from the last accepted one to be sent unseen."""
