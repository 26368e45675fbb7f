"""Ultralytics YOLO exports: as they are, or cut down to what finding people needs."""
