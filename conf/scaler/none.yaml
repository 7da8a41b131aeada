# The columns as they are.
none: {}
