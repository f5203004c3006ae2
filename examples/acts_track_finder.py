"""Driftline as the track finder of an ACTS chain. Needs ACTS's Python package: pip install pyacts

ACTS makes pions, takes them through its Generic detector and smears their hits. Driftline is given the measurements
and returns proto tracks, which ACTS matches to its truth. The script fails if too few are found or too many are fake.
"""

import json
import sys
import tempfile
from pathlib import Path

# First, since ACTS would load the system's C++ runtime, which may be too old for Driftline.
from driftline import silicon

# isort: split
import acts
import numpy as np
from acts import examples
from acts.examples import simulation

TESLA = 2
COLUMNS = "hit_id", "geometry_id", "x", "y", "z", "sigma_u", "sigma_v"
QUIET = acts.logging.FATAL
# For the pixel, short strip and long strip volumes, the errors across and along a module in mm.
ERRORS = {(7, 8, 9): (0.015, 0.015), (12, 13, 14): (0.025, 0.35), (16, 17, 18): (0.035, 3.1)}


class DriftlineFinder(examples.IAlgorithm):  # type: ignore[misc]
    """From "measurements" to "proto_tracks", each a list of measurements."""

    def __init__(self, geometry: acts.TrackingGeometry, finder: silicon.TrackFinder) -> None:
        examples.IAlgorithm.__init__(self, "DriftlineFinder", QUIET)
        self.surfaces, self.finder = geometry.geoIdSurfaceMap(), finder
        self.measurements = examples.ReadDataHandle(self, examples.MeasurementContainer, "Measurements")
        self.measurements.initialize("measurements")
        self.proto_tracks = examples.WriteDataHandle(self, examples.ProtoTrackContainer, "ProtoTracks")
        self.proto_tracks.initialize("proto_tracks")

    def execute(self, context: examples.AlgorithmContext) -> examples.ProcessCode:
        hits: dict[str, list[float]] = {name: [] for name in COLUMNS}
        for measurement in self.measurements(context.eventStore):
            local, covariance = measurement.fullParameters, measurement.fullCovariance
            surface = self.surfaces[measurement.geometryId]
            point = surface.localToGlobal(
                context.recoGeoContext, acts.Vector2(local[0], local[1]), acts.Vector3(0, 0, 1)
            )
            errors = np.sqrt([covariance[0, 0], covariance[1, 1]])
            row = measurement.index, measurement.geometryId.value, point[0], point[1], point[2], *errors
            for column, value in zip(hits.values(), row, strict=True):
                column.append(value)

        proto_tracks = examples.ProtoTrackContainer()
        for hit_ids in self.finder.track(hits).table["hit_ids"].to_pylist():
            proto_tracks.append(examples.ProtoTrack(hit_ids))
        self.proto_tracks(context, proto_tracks)
        return examples.ProcessCode.SUCCESS


def write_modules(geometry: acts.TrackingGeometry, folder: Path) -> Path:
    """ACTS's own detectors.csv, which Driftline reads as it is."""
    sequence = examples.Sequencer(events=1, numThreads=1, logLevel=QUIET, trackFpes=False, outputDir=str(folder))
    sequence.addWriter(
        examples.CsvTrackingGeometryWriter(
            level=QUIET, trackingGeometry=geometry, outputDir=str(folder), writePerEvent=False
        )
    )
    sequence.run()
    return folder / "detectors.csv"


def write_smearing(path: Path) -> Path:
    entries = []
    for volumes, errors in ERRORS.items():
        smearing = [{"index": axis, "mean": 0, "stddev": error, "type": "Gauss"} for axis, error in enumerate(errors)]
        entries += [{"volume": volume, "value": {"smearing": smearing}} for volume in volumes]
    header = {"format-version": 0, "value-identifier": "digitization-configuration"}
    path.write_text(json.dumps({"acts-geometry-hierarchy-map": header, "entries": entries}))
    return path


def add_simulation(sequence: examples.Sequencer, geometry: acts.TrackingGeometry, folder: Path) -> None:
    """Fifty collisions of twenty pions. Those with seven measurements are to be found."""
    field = acts.ConstantBField(acts.Vector3(0, 0, TESLA * acts.UnitConstants.T))
    random = examples.RandomNumbers(seed=1)
    beam_spot = examples.GaussianVertexGenerator(
        mean=acts.Vector4(0, 0, 0, 0), stddev=acts.Vector4(0.015, 0.015, 55, 0)
    )
    simulation.addParticleGun(
        sequence,
        simulation.MomentumConfig(0.5, 5, transverse=True),
        simulation.EtaConfig(-3, 3, uniform=True),
        simulation.ParticleConfig(20, acts.PdgParticle.ePionPlus, randomizeCharge=True),
        multiplicity=50,
        vtxGen=beam_spot,
        rnd=random,
    )
    simulation.addFatras(sequence, geometry, field, random)
    simulation.addDigitization(sequence, geometry, field, write_smearing(folder / "smearing.json"), rnd=random)
    simulation.addDigiParticleSelection(sequence, simulation.ParticleSelectorConfig(measurements=(7, None)))


def add_truth_matching(sequence: examples.Sequencer) -> examples.PythonPatternRecognitionPerformanceWriter:
    sequence.addAlgorithm(
        examples.ProtoTracksToTracks(
            level=QUIET, inputProtoTracks="proto_tracks", inputMeasurements="measurement_subset", outputTracks="tracks"
        )
    )
    sequence.addAlgorithm(
        examples.TrackTruthMatcher(
            level=QUIET,
            inputTracks="tracks",
            inputParticles="particles",
            inputMeasurementParticlesMap="measurement_particles_map",
            outputTrackParticleMatching="track_particle_matching",
            outputParticleTrackMatching="particle_track_matching",
            doubleMatching=True,
        )
    )
    performance = examples.PythonPatternRecognitionPerformanceWriter(
        level=QUIET,
        inputTracks="tracks",
        inputParticles="particles_selected",
        inputTrackParticleMatching="track_particle_matching",
        inputParticleTrackMatching="particle_track_matching",
        inputParticleMeasurementsMap="particle_measurements_map",
    )
    sequence.addWriter(performance)
    return performance


detector = examples.GenericDetector(logLevel=QUIET, surfaceLogLevel=QUIET, layerLogLevel=QUIET, volumeLogLevel=QUIET)
tracking_geometry = detector.trackingGeometry()
with tempfile.TemporaryDirectory() as work:
    chain = examples.Sequencer(events=3, numThreads=1, logLevel=QUIET, trackFpes=False, outputDir=work)
    add_simulation(chain, tracking_geometry, Path(work))
    track_finder = silicon.TrackFinder(write_modules(tracking_geometry, Path(work)), field=TESLA)
    chain.addAlgorithm(DriftlineFinder(tracking_geometry, track_finder))
    writer = add_truth_matching(chain)
    chain.run()

scores = writer.stats()
efficiency, fake_rate = scores["efficiencyParticles"], scores["fakeRatioTracks"]
print(
    f"{scores['nTotalParticles']} particles, by ACTS's matching: efficiency {efficiency:.4f}, fake rate {fake_rate:.4f}"
)
if efficiency < 0.98 or fake_rate > 0.01:
    sys.exit("the tracks were not found")
