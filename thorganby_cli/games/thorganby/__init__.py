"""Thorganby, the v0.1 draft."""
