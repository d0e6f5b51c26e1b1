"""The report: one page of HTML, of one game or of many. Its script computes nothing of the game."""
