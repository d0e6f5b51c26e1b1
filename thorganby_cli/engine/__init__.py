"""What every game is built from. The engine imports nothing else from the package."""
