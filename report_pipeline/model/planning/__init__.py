"""What is to be estimated, settled before any fit: the contrasts, and where the data can support them."""
