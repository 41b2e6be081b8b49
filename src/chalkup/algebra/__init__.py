"""Text to expression, exact equality, and the checking of steps."""
