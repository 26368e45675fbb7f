# The sets that grew with the image of this header.
std_msgs/Header header
SilhouetteSet[] sets
