"""ROOT files for the extension, which does not link ROOT.

uproot reads them. It cannot write a branch of std::vector or of a class, which O2 and CMSSW expect, so the other
modules write those themselves. Errors come without the file's name, which the extension adds.
"""
