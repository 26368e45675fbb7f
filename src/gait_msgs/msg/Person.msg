string name
uint32 walks
uint32 silhouettes
