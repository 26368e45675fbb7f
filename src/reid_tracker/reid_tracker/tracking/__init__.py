"""Everyone in view, kept apart by motion and appearance."""
