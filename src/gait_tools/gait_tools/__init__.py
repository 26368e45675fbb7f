"""The `gait` command: sources, the in-process pipeline, replay, evaluation and drawing."""
