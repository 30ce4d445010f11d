"""Number formats, figures, HTML, PDF and Word. Nothing here compares a statistic with a threshold."""
