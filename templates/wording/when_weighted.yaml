# The sentences that differ where rows have weights.
when_weighted:
  primary.observed: "The weighted {means} were {groups}."
  table.secondary.observed: "Means are weighted; differences are from the model."
  methods.squares.ordinary: "weighted least squares"
