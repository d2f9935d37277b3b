"""Choose settings, try them, and keep what came of them."""
