"""What every game shares. It imports nothing else from the package."""
