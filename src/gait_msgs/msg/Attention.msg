# What the tracker asks of the detector, as of the image with this header.
std_msgs/Header header

# Where the target is, was last, or has been pointed out; all zeros if that is not known.
Box target
# They are held there, so that most images need only be looked at around that box.
bool is_held
# They are lost, and nobody in view could be them, so that not every image need be looked at whole.
bool is_quiet

# Whose masks gait needs, the most urgent first.
Box[] masks
