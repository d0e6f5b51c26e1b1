"""Record files: from bytes to typed lines, and back."""
