"""The rows and the columns that enter a fit."""
