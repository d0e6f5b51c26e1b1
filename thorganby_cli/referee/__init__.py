"""Judging a record: the replay loop, and the lines that mean the same in every game."""
