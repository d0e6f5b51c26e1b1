"""Bots that play Little Town, and the dealer who runs their table."""
