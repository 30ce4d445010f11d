"""What `init` and `check` say about a file."""
