"""The journal as text and as rows of a table."""
