Box box
float32 score

# bgr8, crop_height rows of crop_height / 2 pixels.
uint16 crop_height
uint8[] crop

# Little-endian float16, channels x 12 x 6. Empty unless the detector's roi_features is on.
uint8[] roi_features

Mask mask

# As in TrackedPerson.
float32 bearing
uint8 position_source
geometry_msgs/Point position
float64[9] position_covariance
