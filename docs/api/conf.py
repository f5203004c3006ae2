"""Sphinx's settings for ./run docs. AutoAPI reads the sources and their stubs, and imports nothing."""

import re
import warnings
from typing import Any

project = "Driftline"
html_title = "Driftline's API"
html_theme = "furo"
html_show_copyright = False
default_role = "literal"
extensions = ["autoapi.extension", "sphinx.ext.napoleon"]

autoapi_dirs = ["../../python/driftline"]
autoapi_root = "python"
autoapi_file_patterns = ["*.pyi", "*.py"]
autoapi_ignore = ["*/__main__.py"]
autoapi_options = ["members", "undoc-members", "imported-members", "inherited-members", "show-module-summary"]
autoapi_python_class_content = "both"
autoapi_add_toctree_entry = False

# AutoAPI cannot follow constants that are unpacked from a tuple, and astroid follows the package's imports of its own
# modules in a circle. Neither loses a public name, as tests/python/test_api_reference.py checks.
suppress_warnings = ["autoapi.python_import_resolution"]
warnings.filterwarnings("ignore", "Astroid was unable to transform")

PUBLIC_MODULE = re.compile(r"driftline\.(\w+|training\.(tpc|lst|silicon))")


def skip_inner_modules(_app: object, kind: str, name: str, *_: object) -> bool | None:
    return True if kind == "module" and not PUBLIC_MODULE.fullmatch(name) else None


def setup(app: Any) -> None:  # noqa: ANN401
    app.connect("autoapi-skip-member", skip_inner_modules)
