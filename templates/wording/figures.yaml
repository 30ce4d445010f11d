axis:
  by_level: "{title}, by {predictor}"
