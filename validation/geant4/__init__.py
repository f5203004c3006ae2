"""The CMS Phase-2 tracker for Geant4, and its read-out. Lengths are in cm, energies in GeV and times in ns."""
