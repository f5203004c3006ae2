"""Events in TrackML's layout. Lengths are in mm, momenta in GeV and fields in tesla."""
