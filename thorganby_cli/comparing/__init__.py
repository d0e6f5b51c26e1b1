"""`compare` and `diff`: a record under other rules, and two records of one game."""
