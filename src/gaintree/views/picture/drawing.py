"""A finished picture, and its SVG, PNG and PDF."""

import os
import re
from functools import cached_property
from html import escape
from pathlib import Path

from gaintree.learning.prediction import Predictor
from gaintree.model.errors import GaintreeError, counted, warn
from gaintree.model.settings import whole_number
from gaintree.tables.writing import replacing
from gaintree.views.picture.diagram import Diagram, diagram
from gaintree.views.picture.fonts import families, font_advice
from gaintree.views.picture.options import Options
from gaintree.views.picture.placing import POINTS_PER_INCH, Placed, placed

PRINT_DPI = 300
# Past this side Graphviz shrinks a bitmap; past this area one takes a gigabyte.
_MOST_PIXELS_A_SIDE = 32_000
_MOST_PIXELS = 250_000_000
_SVG_FILLER = re.compile(r"<!--.*?-->\n|<title>(.*?)</title>\n", re.DOTALL)


class Picture:
    """A drawn tree. A notebook displays it; `save` writes it."""

    def __init__(self, drawn: Diagram, options: Options) -> None:
        self._drawn, self._direction, self._font = drawn, options.direction, families(options.font)

    @property
    def size(self) -> tuple[float, float]:
        """The width and height in points, without the margin."""
        return self._placed.width, self._placed.height

    def to_svg(self) -> str:
        """The picture with its words kept as text, which the viewer's own fonts draw."""
        tooltips = {box.name: f"<title>{escape(box.tooltip)}</title>\n" for box in self._drawn.boxes}
        svg = self._placed.render("svg").decode()
        return _SVG_FILLER.sub(lambda filler: tooltips.get(filler[1], ""), svg[svg.index("<svg") :])

    def to_png(self, dpi: int = PRINT_DPI) -> bytes:
        scale = whole_number("dpi", dpi, 1) / POINTS_PER_INCH
        width, height = (side * scale for side in self.size)
        if max(width, height) > _MOST_PIXELS_A_SIDE or width * height > _MOST_PIXELS:
            raise GaintreeError(
                f"The PNG would be {width:,.0f} by {height:,.0f} pixels, which is too large. "
                "Lower dpi, max_leaves or max_depth, or write an SVG."
            )
        self._require_fonts()
        return self._placed.render("png", dpi)

    def to_pdf(self) -> bytes:
        """The picture as vectors, with its fonts embedded."""
        self._require_fonts()
        return self._placed.render("pdf")

    def save(self, path: str | os.PathLike[str], *, dpi: int = PRINT_DPI) -> None:
        """Write an .svg, .png or .pdf file. A failed write leaves an existing file whole."""
        match Path(path).suffix.lower():
            case ".svg":
                content = self.to_svg().encode()
                if self._font_advice:
                    warn(f"The SVG is right, but will show boxes on this machine. {self._font_advice}")
            case ".png":
                content = self.to_png(dpi)
            case ".pdf":
                content = self.to_pdf()
            case _:
                raise GaintreeError(f"Cannot draw to {os.fspath(path)}: end the name in .svg, .png or .pdf.")
        with replacing(path) as stream:
            stream.write(content)

    @cached_property
    def _placed(self) -> Placed:
        return placed(self._drawn, self._direction, self._font)

    @cached_property
    def _font_advice(self) -> str | None:
        return font_advice(self._drawn.texts(), self._font)

    def _require_fonts(self) -> None:
        if self._font_advice:
            raise GaintreeError(f"{self._font_advice} Or write an SVG, which the viewer's own fonts draw.")

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return f"<gaintree.Picture: {counted(len(self._drawn.boxes), 'box', 'boxes')}; .save(path) writes it>"


def plot(predictor: Predictor, options: Options) -> Picture:
    return Picture(diagram(predictor, options), options)
