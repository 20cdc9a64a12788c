"""A figure as a list of shapes, in pixels from the top left, and as SVG, PNG or TikZ."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Literal

INK, FAINT, PAPER, TINT = "#1a1a1a", "#8a8a8a", "#ffffff", "#f1f4f8"
COLOURS = "#0072b2", "#d55e00", "#009e73", "#b8569a", "#b07800", "#56328c"
"""Told apart with any kind of colour vision."""
FONT = "'DejaVu Sans', Verdana, Arial, sans-serif"
Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


def width_of(text: str, size: float = 12) -> float:
    """No less than the widest of the fonts needs."""
    return size * sum(
        0.36
        if c in "il.,:;'|![]() "
        else 0.95
        if c in "MWmw"
        else 0.72
        if c.isupper() or c in "&=<>+~#"
        else 0.64
        for c in text
    )


@dataclass(frozen=True)
class Outline:
    """SVG path data, of absolute ``M``, ``L``, ``C`` and ``Z`` alone."""

    data: str
    stroke: str | None = INK
    fill: str | None = None
    width: float = 1.3
    dashed: bool = False
    tag: str = ""
    """Names what it stands for, so that a page can light it up."""


@dataclass(frozen=True)
class Label:
    """``y`` is the middle of the letters."""

    x: float
    y: float
    text: str
    anchor: Anchor = "start"
    size: float = 12
    colour: str = INK
    bold: bool = False

    @property
    def box(self) -> tuple[float, float, float, float]:
        width = width_of(self.text, self.size) * (1.1 if self.bold else 1)
        left = self.x - width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        return left, self.y - 0.45 * self.size, left + width, self.y + 0.45 * self.size


@dataclass
class Drawing:
    outlines: list[Outline] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def line(self, *points: Point, **style: object) -> None:
        self.path("M " + " L ".join(f"{x:g} {y:g}" for x, y in points), **style)

    def path(self, data: str, **style: object) -> None:
        self.outlines.append(Outline(data, **style))  # type: ignore[arg-type]

    def box(
        self, x: float, y: float, w: float, h: float, radius: float = 0, **style: object
    ) -> None:
        r, k, right, low = radius, 0.448 * radius, x + w, y + h
        self.path(
            f"M {x + r:g} {y:g} L {right - r:g} {y:g} C {right - k:g} {y:g} {right:g} "
            f"{y + k:g} {right:g} {y + r:g} "
            f"L {right:g} {low - r:g} C {right:g} {low - k:g} {right - k:g} {low:g} "
            f"{right - r:g} {low:g} "
            f"L {x + r:g} {low:g} C {x + k:g} {low:g} {x:g} {low - k:g} {x:g} {low - r:g} "
            f"L {x:g} {y + r:g} C {x:g} {y + k:g} {x + k:g} {y:g} {x + r:g} {y:g} Z",
            **style,
        )

    def circle(self, x: float, y: float, radius: float, **style: object) -> None:
        self.box(x - radius, y - radius, 2 * radius, 2 * radius, radius, **style)

    def arrow_head(self, x: float, y: float, dx: int, dy: int) -> None:
        back = x - 9 * dx, y - 9 * dy
        sides = [(back[0] + 3.5 * s * dy, back[1] + 3.5 * s * dx) for s in (1, -1)]
        self.line((x, y), *sides, (x, y), fill=INK, width=0.5)

    def text(
        self, x: float, y: float, text: str, anchor: Anchor = "start", **style: object
    ) -> None:
        printable = "".join(c if c.isprintable() else "?" for c in text)
        self.labels += [Label(x, y, printable, anchor, **style)] * bool(text)  # type: ignore[arg-type]

    def bounds(self, margin: float = 12) -> tuple[float, float, float, float]:
        """Left, top, width and height."""
        numbers = [float(n) for each in self.outlines for n in re.findall(r"[-\d.e+]+", each.data)]
        numbers += (edge for label in self.labels for edge in label.box)
        xs, ys = numbers[::2] or [0], numbers[1::2] or [0]
        return (
            round(min(xs) - margin),
            round(min(ys) - margin),
            round(max(xs) - min(xs) + 2 * margin),
            round(max(ys) - min(ys) + 2 * margin),
        )

    def svg(self) -> str:
        x, y, width, height = self.bounds()
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" '
            f'width="{width}" '
            f'height="{height}" font-family="{FONT}" stroke-linejoin="round">',
            f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{PAPER}"/>',
        ]
        for each in self.outlines:
            extra = (
                ' stroke-dasharray="5 3"' * each.dashed
                + f' data-tag="{escape(each.tag)}"' * bool(each.tag)
            )
            lines.append(
                f'<path d="{each.data}" stroke="{each.stroke or "none"}" '
                f'fill="{each.fill or "none"}" '
                f'stroke-width="{each.width:g}"{extra}/>'
            )
        for label in self.labels:
            weight = ' font-weight="bold"' * label.bold
            lines.append(
                f'<text x="{label.x:g}" y="{label.y + 0.36 * label.size:g}" '
                f'font-size="{label.size:g}" '
                f'text-anchor="{label.anchor}" '
                f'fill="{label.colour}"{weight}>{escape(label.text)}</text>'
            )
        return "\n".join([*lines, "</svg>\n"])

    def png(self) -> bytes:
        import resvg_py

        return bytes(resvg_py.svg_to_bytes(svg_string=self.svg(), zoom=2))

    def tikz(self) -> str:
        """A pixel is 0.6 points, or less if the figure would not fit a page."""
        _, _, width, height = self.bounds()
        scale = min(0.6, 450 / width, 620 / height)

        def colour(text: str) -> str:
            red, green, blue = (int(text[n : n + 2], 16) for n in (1, 3, 5))
            return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"

        lines = [rf"\begin{{tikzpicture}}[x={scale:.4f}pt, y=-{scale:.4f}pt, line join=round]"]
        for each in self.outlines:
            style = [f"line width={each.width * scale:.2f}pt", *["dashed"] * each.dashed]
            style += (
                f"{key}={colour(c)}" for key, c in (("draw", each.stroke), ("fill", each.fill)) if c
            )
            data = re.sub(r"([-\d.]+) ([-\d.]+)", r"(\1,\2)", each.data)
            data = re.sub(r"C (\S+) (\S+)", r".. controls \1 and \2 ..", data)
            data = data.replace("M ", "").replace("L", "--").replace("Z", "-- cycle")
            lines.append(rf"\path[{', '.join(style)}] {data};")
        for label in self.labels:
            side = {"start": "mid west", "middle": "mid", "end": "mid east"}[label.anchor]
            font = r"\sffamily" + r"\bfseries" * label.bold
            lines.append(
                rf"\node[anchor={side}, inner sep=0, scale={label.size * scale / 10:.3f}, "
                rf"text={colour(label.colour)}, font={font}] at "
                rf"({label.x:g},{label.y + 1:g}) {{{latex(label.text)}}};"
            )
        return "\n".join([*lines, r"\end{tikzpicture}"])


_LATEX = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", '"': r'\texttt{"}',
    "≥": r"$\geq$", "×": r"$\times$", "µ": r"$\mu$", "…": r"\dots{}",
}  # fmt: skip


def latex(text: str) -> str:
    return "".join(_LATEX.get(c, c if c.isascii() else "?") for c in text)
