"""Settings as objects, for the keyword `set`. Each engine's module offers its own under shorter names."""

from driftline import _native
from driftline._settings import SettingsBase

__all__ = [
    "LstSettings",
    "LstSimulationSettings",
    "SiliconSettings",
    "SiliconSimulationSettings",
    "TpcSettings",
    "TpcSimulationSettings",
]


class TpcSettings(SettingsBase, describe=_native.tpc_settings):
    """Of cluster finding and raw pages. O2's names are accepted too."""

    __slots__ = ()


class TpcSimulationSettings(SettingsBase, describe=_native.tpc_simulation_settings):
    """Of the TPC's toy simulation."""

    __slots__ = ()


class LstSettings(SettingsBase, describe=_native.lst_settings):
    """Of line segment tracking."""

    __slots__ = ()


class LstSimulationSettings(SettingsBase, describe=_native.lst_simulation_settings):
    """Of the tracker's toy simulation."""

    __slots__ = ()


class SiliconSettings(SettingsBase, describe=_native.silicon_settings):
    """Of tracking from hits alone."""

    __slots__ = ()


class SiliconSimulationSettings(SettingsBase, describe=_native.silicon_simulation_settings):
    """Of the toy simulation of a silicon detector."""

    __slots__ = ()
