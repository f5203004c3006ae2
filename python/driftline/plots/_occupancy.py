"""How crowded a pad row is around a given time."""

import numpy as np
from numpy.typing import NDArray

from driftline._columns import Arrays

_STRETCH = 100  # Time bins: enough that a cluster adds little to its own surroundings.


class Occupancy:
    """Counts entries, digits or crossings, per row and stretch of time. A row ends at the last pad with an entry."""

    def __init__(self, entries: Arrays) -> None:
        times = entries["time"] if len(entries["time"]) else np.zeros(1)
        self._start = float(times.min())
        span = float(times.max()) - self._start + 1
        self._stretches = max(round(span / _STRETCH), 1)
        self._length = span / self._stretches
        self._keys = np.sort(self._keys_of(entries))
        self._pads = np.ones(1 << 16)
        np.maximum.at(self._pads, entries["row"].astype(np.uint16), np.round(entries["pad"]) + 1)

    def _keys_of(self, places: Arrays) -> NDArray[np.float64]:
        stretch = np.clip((places["time"] - self._start) // self._length, 0, self._stretches - 1)
        return np.asarray((places["sector"] * 65536.0 + places["row"]) * self._stretches + stretch)

    def at(self, places: Arrays) -> NDArray[np.float64]:
        """Entries per 100 cells."""
        keys = self._keys_of(places)
        count = np.searchsorted(self._keys, keys, side="right") - np.searchsorted(self._keys, keys)
        return np.asarray(100 * count / (self._pads[places["row"]] * self._length))
