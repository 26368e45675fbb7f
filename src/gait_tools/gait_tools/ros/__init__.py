"""What talks to running nodes: replay, the service clients, the doctor and the visualizer."""
