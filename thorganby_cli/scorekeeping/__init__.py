"""Keeping score at the table: entries in shorthand, and corrections."""
