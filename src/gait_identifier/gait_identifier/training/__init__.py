"""GaitSet in torch: definition, training and export. Needs the `train` extra."""
