"""Transport and digitisation by ACTS, in its Generic detector. It reads and writes CSV files in one folder."""

import json
from pathlib import Path

import acts
import pandas as pd
from acts import examples
from acts.examples.simulation import addDigitization, addFatras

from validation.trackml.layout import SENSORS, Sensor

MIN_MOMENTUM = 0.1
QUIET = acts.logging.FATAL


def segmentation(sensor: Sensor) -> dict[str, object]:
    axes = [
        {
            "bins": int(2 * n),
            "min": -n * pitch,
            "max": n * pitch,
            "option": "open",
            "type": "equidistant",
            "value": axis,
        }
        for n, pitch, axis in zip(sensor.half_grid, sensor.pitch, ("binX", "binY"), strict=True)
    ]
    return {
        "digital": sensor.binary,
        "indices": [0, 1],
        "segmentation": {"binningdata": axes},
        "thickness": sensor.thickness,
        "threshold": 0,
    }


def write_digitisation(path: Path) -> None:
    header = {"format-version": 0, "value-identifier": "digitization-configuration"}
    entries = [{"volume": volume, "value": {"geometric": segmentation(sensor)}} for volume, sensor in SENSORS.items()]
    path.write_text(json.dumps({"acts-geometry-hierarchy-map": header, "entries": entries}))


def simulate(folder: Path, field_table: pd.DataFrame, events: int, seed: int) -> None:
    """Takes the particles in the folder's eventNNNNNNNNN-generated.csv."""
    field_file, digitisation = folder / "field.txt", folder / "digitisation.json"
    # ACTS takes the rows in this order, whatever their coordinates say.
    field_table.sort_values(["z", "r"]).to_csv(field_file, sep=" ", header=False, index=False)
    write_digitisation(digitisation)
    field = acts.MagneticFieldMapRz(str(field_file))
    detector = examples.GenericDetector(
        logLevel=QUIET, surfaceLogLevel=QUIET, layerLogLevel=QUIET, volumeLogLevel=QUIET
    )
    geometry, random = detector.trackingGeometry(), examples.RandomNumbers(seed=seed)
    sequence = examples.Sequencer(events=events, numThreads=1, logLevel=QUIET, trackFpes=False, outputDir=str(folder))
    sequence.addReader(
        examples.CsvParticleReader(
            level=QUIET, inputDir=str(folder), inputStem="generated", outputParticles="generated"
        )
    )
    least = MIN_MOMENTUM * acts.UnitConstants.GeV
    addFatras(sequence, geometry, field, random, pMin=least, inputParticles="generated", outputDirCsv=folder)
    addDigitization(sequence, geometry, field, digitisation, outputDirCsv=folder, rnd=random)
    sequence.addWriter(
        examples.CsvTrackingGeometryWriter(
            level=QUIET, trackingGeometry=geometry, outputDir=str(folder), writePerEvent=False
        )
    )
    sequence.run()
