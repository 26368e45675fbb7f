# Who can be followed by name.
string[] names
