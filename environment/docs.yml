# The generators of ./run docs. They read the sources, and so need no build.
channels: [conda-forge, nodefaults]
dependencies:
  - doxygen
  - python=3.11
  - sphinx-autoapi=3.5
  # AutoAPI 3.5 cannot read a file with astroid 4.
  - astroid=3
  - furo
