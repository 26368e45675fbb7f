"""The benchmark protocols, run on the product's own pipeline."""
