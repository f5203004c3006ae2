"""Reads the tracker from tkLayout's tables, which are in mm and degrees."""

import argparse
import csv
import gzip
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from validation.tracker.grid import fill_grid
from validation.tracker.sensors import (
    PIXEL,
    PIXEL_BARRELS,
    PIXEL_DISCS,
    PS_PIXEL,
    PS_STRIP,
    SENSOR_BITS,
    TWO_STRIP,
    Detector,
)

MODULE_TABLE, SENSOR_TABLE = "module_info_OT800_IT615.csv", "DetId_sensors_list_OT800_IT615.csv"
# The tables give no sizes for pixel modules, so these are one or two chips wide and two long.
ONE_CHIP, TWO_CHIPS, PIXEL_LENGTH = 16.8, 33.85, 43.45
SMALL_DISCS = 8

Shape = tuple[float, float, float]  # tilt, width, length
Record = TypeVar("Record")


def add_geometry_option(parser: argparse.ArgumentParser) -> None:
    text = f"the folder with tkLayout's {MODULE_TABLE} and {SENSOR_TABLE}, plain or gzipped"
    parser.add_argument("--geometry", type=Path, required=True, metavar="FOLDER", help=text)


def read_table(folder: Path, name: str, parse: Callable[[list[str]], Record]) -> list[Record]:
    path = next((path for path in (folder / name, folder / f"{name}.gz") if path.is_file()), None)
    if path is None:
        raise ValueError(f"{folder} has no {name}; it is published at https://github.com/SegmentLinking/LSTGeometry")
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as stream:
        rows = csv.reader(stream, skipinitialspace=True)
        try:
            next(rows, None)
            records = [parse(row) for row in rows if row]
        except (EOFError, IndexError, OSError, ValueError) as error:
            raise ValueError(f"{path}, line {rows.line_num}: {error}") from error
    if not records:
        raise ValueError(f"{path} has no rows")
    return records


def parse_module(row: list[str]) -> tuple[int, Shape]:
    return int(row[0]), (float(row[7]), float(row[19]), float(row[20]))


def parse_sensor(row: list[str], modules: dict[int, Shape]) -> tuple[float, ...]:
    det_id, section, layer, ring = int(row[0]), row[2], int(row[3]), int(row[4])
    rho, z, phi = map(float, row[5:8])
    if section == "PXB":
        kind, pixel_layer = PIXEL, layer - 1
        shape = 0.0, ONE_CHIP if layer <= 2 else TWO_CHIPS, PIXEL_LENGTH
    elif section.startswith("FPIX"):
        small = section == "FPIX_1"
        disc = layer - 1 + (0 if small else SMALL_DISCS)
        kind, pixel_layer = PIXEL, PIXEL_BARRELS + disc + (PIXEL_DISCS if z < 0 else 0)
        shape = 90.0, ONE_CHIP if small and ring <= 2 else TWO_CHIPS, PIXEL_LENGTH
    elif det_id & ~SENSOR_BITS in modules:
        shape = modules[det_id & ~SENSOR_BITS]
        kind, pixel_layer = TWO_STRIP if shape[2] > 60 else PS_PIXEL if det_id & 1 else PS_STRIP, -1
    else:
        raise ValueError(f"{MODULE_TABLE} has no module for the sensor {det_id}")
    return det_id, kind, pixel_layer, rho, z, phi, *shape


def load_detector(folder: Path) -> Detector:
    modules = dict(read_table(folder, MODULE_TABLE, parse_module))
    table = np.array(sorted(read_table(folder, SENSOR_TABLE, lambda row: parse_sensor(row, modules))))
    det_id, kind, pixel_layer = (table[:, column].astype(np.int64) for column in range(3))
    rho, z = table[:, 3] / 10, table[:, 4] / 10
    phi, tilt = np.radians(table[:, 5]), np.radians(table[:, 6])
    half_size = table[:, 7:9] / 20
    cos, sin = np.cos(phi), np.sin(phi)
    centre = np.column_stack([rho * cos, rho * sin, z])
    axis_u = np.column_stack([-sin, cos, np.zeros_like(z)])
    normal = np.column_stack([np.cos(tilt) * cos, np.cos(tilt) * sin, np.sin(tilt)])
    axis_v = np.cross(normal, axis_u)
    grid = fill_grid(centre, np.abs(axis_u) * half_size[:, :1] + np.abs(axis_v) * half_size[:, 1:])
    return Detector(det_id, kind, pixel_layer, centre, axis_u, axis_v, normal, half_size, *grid)
