"""What a scorekeeper is shown: after an entry, for a correction, and on the prompt's screen."""
