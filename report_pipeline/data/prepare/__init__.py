"""From the tables that were read to the rows and columns that are analysed."""
