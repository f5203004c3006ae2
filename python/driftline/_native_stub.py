"""Prints _native.pyi, which nanobind derives from the extension."""

from driftline import _native


def stub() -> str:
    from nanobind.stubgen import StubGen

    # Users meet these as driftline's own, and the generator would therefore import them from there.
    errors = (_native.InputError, _native.DeviceError, _native.DeviceMemoryError)
    generator = StubGen(_native)
    try:
        for error in errors:
            error.__module__ = _native.__name__
        generator.put(_native)
    finally:
        for error in errors:
            error.__module__ = "driftline"
    return f"# Made by: python -m driftline._native_stub > python/driftline/_native.pyi\n\n{generator.get()}"


if __name__ == "__main__":
    print(stub(), end="")
