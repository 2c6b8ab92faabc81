"""Replaces PyInstaller's hook, which takes every plugin, and with them Qt's OpenGL, SVG, PDF and QML libraries."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_SCREENS = "qwindows|qcocoa|qxcb|qoffscreen|qwayland|qwayland-generic|xdg-shell|bradient"
_TYPING = "(compose|ibus)platforminputcontextplugin"
_USED = re.compile(f"(lib)?({_SCREENS}|{_TYPING}|qxdgdesktopportal|qjpeg)")

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [(file, folder) for file, folder in _plugins if _USED.fullmatch(Path(file).stem)]
