"""The moves, with one module for each section of the rulebook."""
