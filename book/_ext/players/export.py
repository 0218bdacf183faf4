"""Write a player as JSON: an index, and a file for each view, which is fetched when chosen."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from PIL import Image

from clusterlab._core.palette import COLOURS, GREY, MARKERS, cluster_style

from ..editions.languages import ENGLISH, current
from ..editions.shown import with_spaced_thousands
from ..figures import darkened
from .scene import Each, Limits, Panel, Pick, Player, View

_DISTINCT_STYLES = len(COLOURS) * len(MARKERS)


def _plain(value: Any) -> Any:
    """Return the value as lists and dicts, with no more digits than a screen can show."""
    match value:
        case float():
            return float(f"{value:.4g}")
        case str() if current() != ENGLISH:
            return with_spaced_thousands(value)
        case np.ndarray() if value.dtype.kind in "bi":
            return value.astype(int).tolist()
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case Pick():
            return _plain(value._asdict())
        case list() | tuple() | range():
            return [_plain(item) for item in value]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case Each() | Panel() | View():
            return _plain(vars(value))
    return value


def _ticks(limits: Limits, given: dict[float, str] | None) -> list[tuple[float, str]]:
    if given is None:
        values = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*limits)
        given = {
            value: f"{round(value, 9) + 0:,g}".replace("-", "\N{MINUS SIGN}") for value in values
        }
    return [(value, text) for value, text in given.items() if min(limits) <= value <= max(limits)]


def _with_ticks(panel: Panel) -> Any:
    ticks = {"x_ticks": _ticks(panel.x, panel.x_ticks), "y_ticks": _ticks(panel.y, panel.y_ticks)}
    return vars(panel) | ticks


def _in_both_themes(colour: str) -> str:
    dark = darkened(Image.new("RGB", (1, 1), colour)).tobytes().hex()
    return f"light-dark({colour}, #{dark})"


def _outline(marker: str) -> list[ArrayLike]:
    style = MarkerStyle(marker)
    return style.get_path().to_polygons(style.get_transform(), closed_only=False)


def _styles() -> dict[str, Any]:
    """Return the colours and markers of clusterlab.plots. The script draws "o" as a true circle."""
    styles = {index: cluster_style(index) for index in range(_DISTINCT_STYLES)}
    others = {-1: {"color": GREY, "marker": "x"}, "grey": {"color": GREY, "marker": "o"}}
    groups = {
        str(group): (_in_both_themes(style["color"]), style["marker"])
        for group, style in (styles | others).items()
    }
    return {
        "groups": groups | {"ink": ("var(--ink)", "o")},
        "outlines": {marker: _outline(marker) for marker in (*MARKERS[1:], "x", "*")},
    }


def _write(path: Path, content: Any) -> None:
    text = json.dumps(_plain(content), separators=(",", ":"), allow_nan=False)
    path.write_text(text, encoding="utf-8")


def export(player: Player, folder: Path) -> None:
    """Write 0.json, 1.json and so on into `folder`, and index.json last."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, view in enumerate(player.views.values()):
        _write(folder / f"{number}.json", replace(view, panels=[*map(_with_ticks, view.panels)]))
    _write(folder / "index.json", vars(player) | {"views": list(player.views), "styles": _styles()})
