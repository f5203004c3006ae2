"""Writes the volumes of the CMS Phase-2 tracker for simulate_collisions, with the sensors of make_lst_events.

    python -m validation.describe_tracker --geometry FOLDER --output tracker.txt

Lengths are in cm, and x0 is in radiation lengths per cm. A line is one of

    tube    r_from r_to z_from z_to x0
    module  tube first_sensor second_sensor half_width half_length thickness gap x0 centre(3) u(3) v(3)

A pixel module has no second sensor (-1). Otherwise that one lies `gap` further along u x v.
"""

from pathlib import Path

from validation.command import new_parser, run, written_whole
from validation.geant4.volumes import describe
from validation.tracker.tklayout import add_geometry_option, load_detector


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--output", type=Path, required=True, help="the text file to write")
    parser.add_argument("--material", type=float, default=1.0, help="a factor on all passive material")
    add_geometry_option(parser)
    options = parser.parse_args()
    if options.material < 0:
        parser.error("--material must not be negative")
    with written_whole(options.output) as pending:
        pending.write_text("\n".join(describe(load_detector(options.geometry), options.material)) + "\n")


if __name__ == "__main__":
    run(main)
