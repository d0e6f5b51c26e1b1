"""Reading and writing the shorthand. Each game adds the words for its own moves."""
