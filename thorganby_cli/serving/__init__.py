"""`serve`: pages on which the players enter their own moves. The record is the only game state."""
