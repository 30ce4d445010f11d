"""The rows themselves: descriptive statistics, a trial's arms, and missing values."""
