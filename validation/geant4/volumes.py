"""The tracker as tubes and modules.

The sensors' places are real. The passive material is an estimate: it is spread evenly over a tube around each layer,
a few service tubes, and the gap of each module.
"""

import numpy as np

from validation.arrays import Ints
from validation.tracker.sensors import PIXEL, PS_PIXEL, SENSOR_BITS, SENSOR_THICKNESS, TWO_STRIP, Detector, to_global

PIXEL_BARREL, PIXEL_DISC, OUTER_BARREL, OUTER_DISC = 1, 2, 5, 4  # the subdetectors, as in a detId
PS_BARRELS = 3
# Radiation lengths at normal incidence, beyond the sensors' own silicon.
LAYER_MATERIAL = {PIXEL_BARREL: 0.019, PIXEL_DISC: 0.017, OUTER_BARREL: 0.022, OUTER_DISC: 0.028}
PS_BARREL_MATERIAL = 0.034
GAP_MATERIAL = {PS_PIXEL: 0.006, TWO_STRIP: 0.002}
# r from, r to, |z| from, |z| to, and radiation lengths across the thinner side.
SERVICES = (
    (3.0, 16.5, 20.8, 23.8, 0.040),  # end of the pixel barrel
    (17.0, 20.5, 0.0, 20.8, 0.015),  # inner support tube
    (17.0, 20.5, 20.8, 165.0, 0.050),  # the same with the pixel cables and pipes
    (17.0, 30.5, 165.0, 169.0, 0.050),  # their step outwards
    (27.0, 30.5, 169.0, 280.0, 0.060),
    (57.0, 60.0, 0.0, 122.5, 0.012),  # tube between the PS and 2S barrels
    (21.0, 112.0, 122.5, 127.5, 0.070),  # end of the outer barrel
    (112.0, 115.5, 0.0, 122.5, 0.020),  # outer support tube
    (112.0, 115.5, 122.5, 280.0, 0.060),
)
CLEARANCE = 0.03

Tube = tuple[float, float, float, float, float]  # as in SERVICES, but with signed z


def layer_keys(detector: Detector) -> Ints:
    """For each sensor: its subdetector, and a number that tells the layers there apart."""
    det_id = detector.det_id
    part, barrel = det_id >> 25 & 7, det_id >> 20 & 7
    disc = (det_id >> 18 & 7) * np.sign(detector.centre[:, 2]).astype(int)
    layer = np.select([part == OUTER_BARREL, part == OUTER_DISC], [barrel, disc], detector.pixel_layer)
    return np.column_stack([part, layer])


def envelope(detector: Detector, sensors: Ints, part: int, layer: int) -> Tube:
    reach = np.array([(u, v) for u in (-1, 0, 1) for v in (-1, 1)])[:, None] * detector.half_size[sensors]
    x, y, z = np.concatenate([to_global(detector, sensors, *offsets.T) for offsets in reach]).T
    r = np.hypot(x, y)
    material = PS_BARREL_MATERIAL if part == OUTER_BARREL and layer <= PS_BARRELS else LAYER_MATERIAL[part]
    return r.min() - CLEARANCE, r.max() + CLEARANCE, z.min() - CLEARANCE, z.max() + CLEARANCE, material


def service_tubes() -> list[Tube]:
    return [
        (r_from, r_to, *span, material)
        for r_from, r_to, z_from, z_to, material in SERVICES
        for span in ([(z_from, z_to), (-z_to, -z_from)] if z_from else [(-z_to, z_to)])
    ]


def line(kind: str, *values: float) -> str:
    return " ".join([kind, *(f"{value:.12g}" for value in values)])


def tube_line(tube: Tube, scale: float) -> str:
    r_from, r_to, z_from, z_to, material = tube
    return line("tube", r_from, r_to, z_from, z_to, scale * (material / min(r_to - r_from, z_to - z_from)))


def module_line(detector: Detector, first: int, tube: int, scale: float) -> str:
    kind, centre = detector.kind[first], detector.centre[first]
    thickness, sensors, gap, x0 = SENSOR_THICKNESS[kind], (first, -1), 0.0, 0.0
    if kind != PIXEL:
        rise = (detector.centre[first + 1] - centre) @ detector.normal[first]
        sensors, gap = (first, first + 1) if rise > 0 else (first + 1, first), round(abs(rise), 3)
        centre, x0 = (centre + detector.centre[first + 1]) / 2, scale * GAP_MATERIAL[kind] / (gap - thickness)
    place = (*centre, *detector.axis_u[first], *detector.axis_v[first])
    return line("module", tube, *sensors, *detector.half_size[first], thickness, gap, x0, *place)


def describe(detector: Detector, scale: float) -> list[str]:
    layers, tube_of = np.unique(layer_keys(detector), axis=0, return_inverse=True)
    envelopes = [envelope(detector, np.flatnonzero(tube_of == n), *layer) for n, layer in enumerate(layers)]
    first_sensors = np.flatnonzero((detector.kind == PIXEL) | (detector.det_id & SENSOR_BITS == 1)).tolist()
    return [
        *(tube_line(tube, scale) for tube in envelopes + service_tubes()),
        *(module_line(detector, first, tube_of[first], scale) for first in first_sensors),
    ]
