"""People to tracks and the target."""
