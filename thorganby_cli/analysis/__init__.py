"""Statistics of many games, comparison of rule sets, and simulation."""
