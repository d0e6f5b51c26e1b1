"""Rule sets: the built-in editions, changes to them, and where each value comes from."""
