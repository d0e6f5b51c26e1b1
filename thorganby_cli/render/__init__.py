"""Text, SVG and HTML for any game to draw with."""
