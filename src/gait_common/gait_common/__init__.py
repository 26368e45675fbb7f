"""What two or more stages share: inference, model files, boxes, configuration, the node base."""
