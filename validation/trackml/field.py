"""The magnetic field, on a grid in r and z."""

import numpy as np
import pandas as pd

# Fitted to the bending in TrackML's truth, since the challenge did not give its field.
CENTRAL_FIELD, COIL_RADIUS, COIL_LENGTH = 2.0, 1225.0, 5280.0
MAX_RADIUS = 1150  # The field is held from here outwards, away from the singularity at the coil.
AZIMUTHS = 128


def grid() -> pd.DataFrame:
    r, z = np.meshgrid(np.arange(0, 1301, 50), np.arange(-3500, 3501, 50), indexing="ij")
    return pd.DataFrame({"r": r.ravel(), "z": z.ravel()})


def uniform_field(tesla: float) -> pd.DataFrame:
    return grid().assign(br=0.0, bz=tesla)


def solenoid_field() -> pd.DataFrame:
    """Biot and Savart's law for a sheet of current: in closed form along it, and summed around it."""
    points = grid()
    r, z = points.r.to_numpy(), points.z.to_numpy()
    cos = np.cos((np.arange(AZIMUTHS) + 0.5) * np.pi / AZIMUTHS)
    inside = np.minimum(r, MAX_RADIUS)[:, None]
    across_squared = COIL_RADIUS**2 + inside**2 - 2 * COIL_RADIUS * inside * cos
    br, bz = np.zeros(len(r)), np.zeros(len(r))
    for end in (1, -1):
        along = (z + end * COIL_LENGTH / 2)[:, None]
        distance = np.sqrt(across_squared + along**2)
        br -= end * (cos / distance).mean(axis=1)
        bz += end * ((COIL_RADIUS - inside * cos) / across_squared * along / distance).mean(axis=1)
    scale = CENTRAL_FIELD / bz[(r == 0) & (z == 0)]
    return points.assign(br=br * scale, bz=bz * scale).round(5) + 0  # Adding 0 turns -0 into 0.
