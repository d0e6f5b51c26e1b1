"""What every game is built from. It imports nothing else from the package."""
