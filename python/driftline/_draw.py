"""What `driftline tpc|lst|silicon show` and `score --plots` run.

It lies outside `plots`, so that --help is quick and a missing Matplotlib gives a plain message.
"""

import argparse
from pathlib import Path

from driftline._command import exit_with
from driftline._files import require_usable_place
from driftline._native import InputError, Option, OptionTopic
from driftline._options import add_options, files_named, integer_from, keywords_from, options_of


def _span(text: str) -> tuple[int, int]:
    try:
        first, last = map(int, text.split(":"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs FIRST:LAST, not '{text}'") from None
    return first, last


def _add_picture_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, help="the picture: .png, .pdf or .svg")
    add("--dpi", type=integer_from(20, 1200), default=150, metavar="N", help="default: %(default)s")
    add("-q", "--quiet", action="store_true", help=argparse.SUPPRESS)


def _add_tpc_show(parser: argparse.ArgumentParser) -> None:
    parser.description = "Runs the finder. Draws a sector's occupancy and noisy pads, a row's clusters, or the tracks."
    add = parser.add_argument
    add("digits", type=Path, help="one time frame, in any format that tpc cluster reads")
    add("--sector", type=int, help="default: the first with digits")
    add("--row", type=int, help="draw this row's charges, peaks and clusters")
    add("--tracks", action="store_true", default=None, help="draw the clusters across the rows")
    add("--pads", type=_span, metavar="FIRST:LAST", help="with --row; default: all, or the busiest 140")
    add("--times", type=_span, metavar="FIRST:LAST", help="with --row or --tracks; default: what can be read")
    add("--truth", type=Path, help="with --row: mark these true crossings")
    _add_picture_options(parser)
    parser.set_defaults(picture="tpc_sector")


def _add_lst_show(parser: argparse.ArgumentParser) -> None:
    parser.description = "Draws an event's modules, hits and candidates in x-y and r-z."
    add = parser.add_argument
    add("events", type=Path, help="a trackingNtuple, as .root or .parquet")
    add("candidates", type=Path, nargs="?", help="ours or LST's; without them the event is tracked")
    add("--event", type=int, help="the entry; default: 0")
    add("--above-pt", type=float, metavar="GEV", help="leave out slower candidates")
    _add_picture_options(parser)
    parser.set_defaults(picture="lst_event")


def _add_silicon_show(parser: argparse.ArgumentParser) -> None:
    parser.description = "Draws an event's modules, hits and tracks in x-y and r-z."
    add = parser.add_argument
    add("hits", type=Path, help="a file, an event's stem or a folder, as for silicon track")
    add("tracks", type=Path, nargs="?", help="from silicon track; without them the event is tracked")
    add("--event", type=int, help="its number, as in the tracks; default: the first event")
    add("--above-pt", type=float, metavar="GEV", help="leave out slower tracks")
    _add_picture_options(parser)
    parser.set_defaults(picture="silicon_event")


def _add_score(parser: argparse.ArgumentParser, engine: str) -> None:
    """The executable has parsed these already, and has their help."""
    add = parser.add_argument
    add("truth", type=Path)
    add("results", type=Path, nargs="+")
    add("--plots", type=Path, required=True, dest="output")
    if engine == "tpc":
        add("--geometry")
    parser.set_defaults(picture=f"{engine}_scores")


def _add_table(parser: argparse.ArgumentParser, options: list[Option]) -> None:
    add_options(parser, options)
    parser.set_defaults(options=options)


def _by_label(results: list[Path], labels: list[str] | None) -> dict[str, Path]:
    if labels is None:
        names = [path.name for path in results]
        labels = names if len(set(names)) == len(names) else list(map(str, results))
    if len(labels) != len(results):
        raise InputError(f"--label is needed once for each result, {len(results)} times, or not at all")
    if len(set(labels)) < len(labels):
        raise InputError("two results have the same name; tell them apart with --label")
    return dict(zip(labels, results, strict=True))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="driftline", description=__doc__)
    engines = parser.add_subparsers(required=True)
    for engine, add_show in (("tpc", _add_tpc_show), ("lst", _add_lst_show)):
        commands = engines.add_parser(engine).add_subparsers(required=True)
        show, score = commands.add_parser("show"), commands.add_parser("score")
        add_show(show)
        _add_table(show, options_of(engine, "show"))
        _add_score(score, engine)
        _add_table(score, [option for option in options_of(engine, "score") if option.topic == OptionTopic.picture])
    show = engines.add_parser("silicon").add_subparsers(required=True).add_parser("show")
    _add_silicon_show(show)
    _add_table(show, options_of("silicon", "show"))
    return parser


def main() -> int:
    given = keywords_from(_parser())
    picture, output, dpi = given.pop("picture"), given.pop("output"), given.pop("dpi", 150)
    given.pop("quiet", None)
    inputs = [value for value in (*given.values(), *given.get("results", ())) if isinstance(value, Path)]
    require_usable_place(output, [*inputs, *files_named(given, given.pop("options"))])
    if "panel" in given:
        given["panels"] = given.pop("panel")
    if picture == "silicon_event" and "geometry" not in given:
        raise InputError("--geometry is needed: a detectors.csv, or builtin for the toy's")
    if given.pop("no_cells", False):
        given["cells"] = False
    if picture == "tpc_sector" and given.pop("tracks", False):
        if given.keys() & {"row", "pads", "truth"}:
            raise InputError("--tracks excludes --row, --pads and --truth")
        picture = "tpc_tracks"
    elif "row" in given:
        picture = "tpc_row"
    elif picture == "tpc_sector" and given.keys() & {"pads", "times", "truth"}:
        raise InputError("--pads, --times and --truth need --row")
    scored = (
        [given.pop("truth"), _by_label(given.pop("results"), given.pop("label", None))] if "results" in given else []
    )

    from driftline import plots
    from driftline.plots._picture import picture_format

    picture_format(output)
    getattr(plots, picture)(*scored, **given).save(output, dpi=dpi)
    return 0


if __name__ == "__main__":
    exit_with(main)
