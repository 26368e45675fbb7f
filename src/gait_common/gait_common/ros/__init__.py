"""The node base and the conversions between records and messages."""
