# Never reused, across restarts too.
uint64 track_id
# Rises whenever the track may have changed person.
uint32 stretch

Box box
# The detector's score. 0 while the person is briefly hidden and the box is predicted.
float32 score
# The share of the box that someone else covers.
float32 overlap

# The unit-length re-ID feature, in the frames in which one was needed.
float32[] feature
Mask mask
