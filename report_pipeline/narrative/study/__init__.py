"""What the report says of a study's further analyses: secondary outcomes, sensitivity analyses and subgroups."""
