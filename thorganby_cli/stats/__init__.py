"""Measurements of many games, added up into figures with intervals."""
