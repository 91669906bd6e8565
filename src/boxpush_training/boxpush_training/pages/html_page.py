"""Self-contained HTML pages in one style."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2

from boxpush_core.files.outputs import atomic
from boxpush_core.images import Pixels, to_jpeg


def write_page(path: Path, template: Path, title: str, **values: object) -> None:
    """Renders `template`, which extends "page.html" and fills its block `content`.

    Every value is escaped. For an <img>'s src, the filter `pixels` takes an RGB array and the
    filter `figure` a Matplotlib figure.
    """
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(pixels=_pixels_uri, figure=_figure_uri)
    pieces = environment.get_template(template.name).generate(title=title, **values)
    # A path that is not UTF-8 must not cost the whole page.
    with atomic(path) as partial, partial.open("w", encoding="utf-8", errors="replace") as page:
        page.writelines(pieces)


def _pixels_uri(pixels: Pixels) -> str:
    return _uri("image/jpeg", to_jpeg(pixels).data)


def _figure_uri(figure: Any) -> str:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="png", dpi=110)
    return _uri("image/png", drawing.getvalue())


def _uri(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
