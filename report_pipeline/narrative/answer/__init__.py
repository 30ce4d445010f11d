"""What was found, in sentences: page one's answer, and the paragraph on each predictor."""
