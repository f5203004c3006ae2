"""Some of a file's events or sectors, from Python's ways to say so to the text that --events and --sectors take."""

import functools
import inspect
import operator
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeAlias, TypeVar

from driftline._native import InputError

Chosen: TypeAlias = str | int | slice | Iterable[int] | None
"""A number, a range, a slice, any numbers, or text such as "0-9,20,100-". None is all."""

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _number(value: object) -> int:
    if type(value).__name__ in ("bool", "bool_") or not hasattr(value, "__index__") or operator.index(value) < 0:
        raise InputError(f"events and sectors are chosen by whole numbers from 0, not by {value!r}")
    return operator.index(value)


def as_text(chosen: Chosen) -> str | None:
    if chosen is None or isinstance(chosen, str):
        return chosen
    if isinstance(chosen, slice):
        if chosen.stop is not None:
            return as_text(range(_number(chosen.start or 0), _number(chosen.stop), _number(chosen.step or 1)))
        if chosen.step not in (None, 1):
            raise InputError("a slice with a step needs a stop")
        return f"{_number(chosen.start or 0)}-"
    if isinstance(chosen, range) and chosen and chosen.step == 1:
        return f"{_number(chosen[0])}-{chosen[-1]}"
    numbers = [_number(number) for number in (chosen if isinstance(chosen, Iterable) else [chosen])]
    if not numbers:
        raise InputError(f"{chosen!r} chooses nothing")
    return ",".join(map(str, numbers))


def taking_events_for_entries(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """The input is already called `events`. Where it is given by place, that keyword is free to mean --events."""
    place = list(inspect.signature(function).parameters).index("events")

    @functools.wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        if len(arguments) > place and "events" in keywords and "entries" not in keywords:
            keywords["entries"] = keywords.pop("events")
        return function(*arguments, **keywords)

    return call
