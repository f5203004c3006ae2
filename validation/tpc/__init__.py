"""A toy simulation of the ALICE TPC. Lengths are in cm, times in bins and charges in ADC counts."""
