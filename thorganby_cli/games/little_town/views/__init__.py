"""How the game is drawn: as text, in the report, and on printed sheets."""
