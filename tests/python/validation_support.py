"""Runs the commands of validation/, and makes up a tracker for them."""

import math
import os
import subprocess
import sys

from support import ROOT

MODULE_HEADER = "DetId/U" + "," * 7 + "tiltAngle_deg/D" + "," * 12 + "meanWidth_mm/D,length_mm/D"
SENSOR_HEADER = "DetId/i,,Section/C,Layer/I,Ring/I,sensorCenterRho_mm/D,sensorCenterZ_mm/D,phi_deg/D"
PIXEL_RADII, OUTER_RADII = (30, 62, 105, 147), (230, 360, 510, 690, 860, 1080)


def validation(name, *arguments, code=0, compiled=False):
    """Small runs are far quicker interpreted than compiled by Numba."""
    done = subprocess.run(
        [sys.executable, "-m", f"validation.{name}", *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | {"NUMBA_DISABLE_JIT": "0" if compiled else "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == code, done.stderr
    return done.stderr if code else done.stdout


def staggered(radius, width, length, half_length):
    """Rod, ring, radius, z and phi of rectangles that tile a cylinder, with neighbours at different radii."""
    rods, rings = 2 * math.ceil(1.1 * math.pi * radius / width), 2 * math.ceil(half_length / length)
    for rod in range(rods):
        for ring in range(rings):
            z = (ring - (rings - 1) / 2) * length
            yield rod + 1, ring + 1, radius * (1 + 0.03 * (rod % 2)), z, 360 * rod / rods


def write_short_barrel(folder):
    """tkLayout's two tables for ten flat layers, which cover about |eta| < 0.3."""
    modules, sensors = [MODULE_HEADER], [SENSOR_HEADER]
    for layer, radius in enumerate(PIXEL_RADII, 1):
        for rod, ring, rho, z, phi in staggered(radius, 16.8 if layer <= 2 else 33.85, 43.45, 170):
            sensors.append(
                f"{1 << 28 | 1 << 25 | layer << 20 | rod << 12 | ring << 2},,PXB,{layer},{ring},{rho},{z},{phi}"
            )
    for layer, radius in enumerate(OUTER_RADII, 1):
        width, length = (96, 46.944) if layer <= 3 else (91.44, 100.5)
        for rod, ring, rho, z, phi in staggered(radius, width, length, 100 + 0.3 * radius):
            module = 1 << 28 | 5 << 25 | layer << 20 | 3 << 18 | rod << 10 | ring << 2
            modules.append(f"{module}{',' * 7}0{',' * 12}{width},{length}")
            sensors += [f"{module + n},,TB,{layer},{ring},{rho + 1.8 * (n - 1.5)},{z},{phi}" for n in (1, 2)]
    (folder / "module_info_OT800_IT615.csv").write_text("\n".join(modules) + "\n")
    (folder / "DetId_sensors_list_OT800_IT615.csv").write_text("\n".join(sensors) + "\n")
    return folder
