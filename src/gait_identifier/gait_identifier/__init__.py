"""Tracks to silhouette sets, and silhouette sets to embeddings and names."""
