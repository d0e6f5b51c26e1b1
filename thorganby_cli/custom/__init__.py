"""Rules that a designer declares in a rules file: their formulas, their checks, and applying them."""
