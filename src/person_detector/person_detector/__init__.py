"""An image to people: box, crop, ROI features, mask and position."""
