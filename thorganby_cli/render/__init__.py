"""Text, SVG and HTML helpers that every game uses."""
