"""The thresholds that the parts of this check share."""

FEW_CLUSTERS = 15
# Tipton (2015) finds cluster-robust tests undependable below this.
FEWEST_DF = 4
# With a standard error this many times too small, a 95% interval misses 7.5% of the time.
UNDERSTATED = 1.1
EVIDENCE = 0.005
