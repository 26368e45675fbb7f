# The header is that of the image that gave the newest silhouettes.
std_msgs/Header header
GaitIdentity[] identities
