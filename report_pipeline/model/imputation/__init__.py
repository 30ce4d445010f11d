"""Multiple imputation: completing the data, and pooling the fits."""
