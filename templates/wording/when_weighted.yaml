# The sentences that differ where rows have weights.
when_weighted:
  primary.observed: "The weighted {means} were {groups}."
  table.secondary.observed: "Means are weighted; differences are from the model."
  methods.squares.ordinary: "weighted least squares"
  table.by_group.weighted: "Counts are unweighted; percentages, means, SDs and quartiles are weighted."
  table.described.weighted: "Counts are unweighted; percentages, means, SDs and quartiles are weighted."
  table.correlations.weighted: "The correlations are weighted."
  table.left_out_dropped.unweighted: "They are not weighted."
  pooled.methods.weighted: "Rows were weighted by {weights} within each site."
  table.correlations.one: "The weighted correlation (Pearson’s r) of {first} with {second} is {r}."
  table.spread.weighted: "The quartiles are weighted."
  caption.curve.weights: "A dot’s area shows its weight."
