"""The stated limits, each well above what users bring."""

MOST_FILE_BYTES = 4_000_000_000
MOST_UNPACKED_BYTES = 2_000_000_000
MOST_COLUMNS = 20_000
MOST_LEVELS = 500
MOST_GROUPS = 10_000
# The header is looked for in this many rows; data.header_row reaches further.
HEAD_ROWS = 200
