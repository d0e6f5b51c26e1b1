"""Changing lines that are already in a record. The old ones stay, struck out."""
