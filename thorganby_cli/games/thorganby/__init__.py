"""Thorganby, the v0.1 draft: one module for each part of the rulebook."""
