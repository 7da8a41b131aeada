"""The Hydra configuration, installed as `dimred.conf`."""
