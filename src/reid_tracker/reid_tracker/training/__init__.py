"""The re-ID network in torch: definition, training and export. Needs the `train` extra."""
