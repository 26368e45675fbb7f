"""The training loop, losses and export that both networks use. Needs the `train` extra."""
