"""Pictures of events, scores and differences. Each is a Matplotlib figure that a notebook shows inline."""

try:
    import matplotlib  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "matplotlib":
        raise
    raise ModuleNotFoundError("pictures need Matplotlib; run: pip install matplotlib", name=error.name) from None

from driftline.plots._curve import Curve
from driftline.plots._differences import differences
from driftline.plots._lst_event import lst_event
from driftline.plots._lst_scores import lst_curves, lst_scores
from driftline.plots._picture import Picture
from driftline.plots._silicon_event import silicon_event
from driftline.plots._tpc_display import tpc_row, tpc_sector
from driftline.plots._tpc_scores import tpc_curves, tpc_scores
from driftline.plots._tpc_tracks import tpc_tracks

__all__ = [
    "Curve",
    "Picture",
    "differences",
    "lst_curves",
    "lst_event",
    "lst_scores",
    "silicon_event",
    "tpc_curves",
    "tpc_row",
    "tpc_scores",
    "tpc_sector",
    "tpc_tracks",
]
