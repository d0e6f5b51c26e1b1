"""Bots that play Thorganby, and the dealer who runs their table."""
