"""Prints settings.pyi, which tells editors and type checkers what the settings classes learn at run time."""

import json
from collections.abc import Iterator

from driftline import settings
from driftline._settings import Setting, SettingsBase

_HEAD = f"""\
# Made by: python -m driftline._settings_stub > python/driftline/settings.pyi
# ruff: noqa: E501
# fmt: off
from collections.abc import Collection, Mapping
from typing import Any, Final, Literal

from driftline._settings import SettingsBase

__all__ = {json.dumps(settings.__all__)}
"""


def _annotation(setting: Setting) -> str:
    if setting.allowed.startswith("a list"):
        return "str | Collection[int]"
    if isinstance(setting.value, str):
        return f"Literal{json.dumps(setting.allowed.split(' or '))}"
    return type(setting.value).__name__


def _class_lines(cls: type[SettingsBase]) -> Iterator[str]:
    yield f"\nclass {cls.__name__}(SettingsBase):"
    yield f'    """{cls.__doc__}"""'
    for setting in cls.declared:
        yield f"    {setting.name}: Final[{_annotation(setting)}]"
        yield f'    """{setting.doc}"""'
    yield "    def __init__(\n        self, base: Mapping[str, Any] | None = None, /, *,"
    for setting in cls.declared:
        yield f"        {setting.name}: {_annotation(setting)} = {setting.value!r},"
    yield "    ) -> None: ..."


def stub() -> str:
    return _HEAD + "".join(f"{line}\n" for name in settings.__all__ for line in _class_lines(getattr(settings, name)))


if __name__ == "__main__":
    print(stub(), end="")
