"""The one person who is followed."""
