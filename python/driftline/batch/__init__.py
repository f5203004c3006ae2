"""Runs an engine over many files on Dask, with one output per input."""

from driftline.batch.clusters import Farm, Local
from driftline.batch.report import Outcome, Report
from driftline.batch.runner import run

__all__ = ["Farm", "Local", "Outcome", "Report", "run"]
