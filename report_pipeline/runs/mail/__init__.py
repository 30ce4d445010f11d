"""Mail to readers and to a job's owner."""
