# A binary image over a box, in its proportions. Rows follow each other, 8 pixels a byte, the
# first in the highest bit. Empty when no mask was made.
uint16 height
uint16 width
uint8[] bits
