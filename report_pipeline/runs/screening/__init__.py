"""Notices when an export differs too much from the last accepted one, or too little from the last one mailed."""
