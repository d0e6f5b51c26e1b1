"""Rule sets: the declared keys, the built-in editions, changes to them, and whose each value is."""
