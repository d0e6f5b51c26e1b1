"""Statistics and simulations as text and as rows of a table."""
