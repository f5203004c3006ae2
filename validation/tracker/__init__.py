"""A fast simulation of the CMS Phase-2 tracker. Lengths are in cm and momenta in GeV."""
