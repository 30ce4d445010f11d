"""Where the table stands in a sheet or a text file, and which of its rows are data."""
