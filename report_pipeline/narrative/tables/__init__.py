"""The report's tables. Their words are in wording/tables.yaml."""
