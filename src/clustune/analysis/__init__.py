"""From trials to curves and importances."""
