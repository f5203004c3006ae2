"""What differs between two results, where, and by how much. The order of the rows does not matter."""

from driftline.compare._candidates import candidates
from driftline.compare._clusters import clusters
from driftline.compare._comparison import ColumnChange, Comparison
from driftline.compare._tracks import tracks

__all__ = ["ColumnChange", "Comparison", "candidates", "clusters", "tracks"]
