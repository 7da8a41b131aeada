"""Settings from a command line or a Python call."""
