# What the walk of one stretch of a track says.
uint64 track_id
uint32 stretch
uint32 silhouette_count

# Unit length. The log odds that another embedding is of the same person are
# match_slope * (their dot product - match_threshold).
float32[] embedding
float32 match_slope
float32 match_threshold

# Empty means "nobody I know".
string name
# The most alike enrolled person, and the probability that this is them.
string nearest
float32 probability
# That this is them and not someone else, for whoever is looking for that very name.
float32 log_odds
