"""The covariance of the estimates, and its degrees of freedom."""
