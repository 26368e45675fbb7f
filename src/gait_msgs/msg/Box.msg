# In the source image's pixels. x and y are the top left corner.
float32 x
float32 y
float32 width
float32 height
