"""Results to ranked findings. Each is a key and its values; the words are in templates/wording."""
