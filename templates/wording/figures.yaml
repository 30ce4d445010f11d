axis:
  by_level: "{title}, by {predictor}"
  outcome: "{outcome}"
  log_scale: "{title}, on a log scale"
  point: "Row {row}"
  count: "{count} {noun}."
  versus: "{first} vs {second}"
  better:
    lower: "Lower is better."
    higher: "Higher is better."
  heading:
    n: "No. of {noun}"
    n/mean: "n"
    difference: "Difference ({confidence:level} CI)"
    mean: "Mean ({confidence:level} CI)"
  means:
    mean: "Mean: {outcome}"
    adjusted_mean: "Adjusted mean: {outcome}"
