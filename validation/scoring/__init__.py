"""Track candidates against the truth of a trackingNtuple."""
