"""The behaviour of settings objects. Their names, types, defaults and ranges are those that the C++ code declares."""

import inspect
import tomllib
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from driftline._tables import assignments

Value: TypeAlias = bool | int | float | str
Rows: TypeAlias = list[tuple[str, str, str, str, str, str]]

_NUMBER_TYPES = {"an integer": int, "a number": float}


class Setting(NamedTuple):
    """One setting as the extension describes it."""

    name: str
    alias: str
    text: str
    """The value, as TOML spells it."""
    allowed: str
    unit: str
    help: str

    @property
    def value(self) -> Value:
        value: Value = tomllib.loads(f"value = {self.text}")["value"]
        number_type = _NUMBER_TYPES.get(self.allowed.partition(" from ")[0])
        return number_type(value) if number_type else value

    @property
    def doc(self) -> str:
        unit = f" ({self.unit})" if self.unit else ""
        alias = f" Also known as {self.alias}." if self.alias else ""
        return f"{self.help}{unit}. Takes {self.allowed}.{alias}"


class SettingsBase(Mapping[str, Any]):
    """Immutable and checked. Every setting is an attribute; as a mapping it holds only those that were given.

    So an object changes nothing that it does not name, and a preset or a network's metadata still decides the rest.
    """

    __slots__ = ("_given",)
    _given: dict[str, Value]
    _describe: ClassVar[Callable[[list[tuple[str, str]]], Rows]]
    declared: ClassVar[tuple[Setting, ...]]
    """Each setting with its default, range, unit and meaning."""

    def __init_subclass__(cls, describe: Callable[[list[tuple[str, str]]], Rows] | None = None) -> None:
        if describe is None:
            return
        cls._describe = describe
        cls.declared = tuple(map(Setting._make, describe([])))
        parameters = [inspect.Parameter("base", inspect.Parameter.POSITIONAL_ONLY, default=None)]
        for setting in cls.declared:
            name, default = setting.name, setting.value
            setattr(cls, name, property(_getter(name, default), doc=setting.doc))
            parameters.append(
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=type(default))
            )
        cls.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]

    def __init__(self, base: Mapping[str, Any] | None = None, /, **changes: Value) -> None:
        given = assignments(base or {}) + assignments(changes)
        names = {name.strip().lower() for name, _ in given}
        self._given = {
            setting.name: setting.value
            for setting in map(Setting._make, type(self)._describe(given))
            if setting.name in names or setting.alias.lower() in names
        }

    @classmethod
    def _from_rows(cls, rows: Rows) -> Self:
        return cls({setting.name: setting.value for setting in map(Setting._make, rows)})

    def to_toml(self) -> str:
        """What was given, as a file for `config` or `--config`."""
        settings = map(Setting._make, type(self)._describe(assignments(self)))
        return "".join(f"{setting.name} = {setting.text}\n" for setting in settings if setting.name in self)

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        return self._given[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)

    def __hash__(self) -> int:
        return hash(tuple(self._given.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Value]]]:
        return type(self), (self._given,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.items())})"


def _getter(name: str, default: Value) -> Callable[[SettingsBase], Value]:
    return lambda settings: settings._given.get(name, default)
