"""Rules files: reading, checking, exporting and showing them."""
