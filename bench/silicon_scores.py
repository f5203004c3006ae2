"""Prints a row of scores and pull widths for each preset of tracking from hits alone, as a Markdown table."""

import argparse
from pathlib import Path

from driftline import silicon

CENTRAL = {"min_hits": 9, "max_eta": 2.5}
PULLS = ("d0", "z0", "phi", "theta", "qop")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path, help="a folder in TrackML's layout, with truth")
    parser.add_argument(
        "--detector", type=Path, help="the folder of detectors.csv.gz and field.csv.gz, if it is another"
    )
    parser.add_argument("--presets", nargs="+", default=["default", "fast", "clean"])
    parser.add_argument("--field-error", type=float, default=silicon.Settings().field_error)
    parser.add_argument("--no-cells", action="store_true")
    options = parser.parse_args()
    detector = options.detector or options.events
    geometry, field = detector / "detectors.csv.gz", detector / "field.csv.gz"
    events = list(silicon.read_events(options.events, geometry, truth=True, cells=not options.no_cells))

    print("| Preset | Score | Efficiency | Central | Fakes | Central pull widths:", ", ".join(PULLS), "|")
    print("|---|--:|--:|--:|--:|---|")
    for preset in options.presets:
        tracks = silicon.track(events, geometry, field=field, preset=preset, field_error=options.field_error)
        whole = silicon.score(events, tracks, field=field)
        central = silicon.score(events, tracks, field=field, **CENTRAL)  # type: ignore[arg-type]
        shares = (whole["score"], whole["efficiency_above_1_gev"], central["efficiency_above_1_gev"])
        cells = [f"{100 * share:.1f}" for share in shares] + [f"{100 * whole['fake_rate_above_0.3_gev']:.2f}"]
        print(
            f"| {preset} |", " | ".join(cells), "|", ", ".join(f"{central[f'pull_width_{p}']:.2f}" for p in PULLS), "|"
        )


if __name__ == "__main__":
    main()
