"""Draws curves on logarithmic axes as SVG."""

from __future__ import annotations

from collections.abc import Mapping
from math import ceil, floor, log10

LEFT, RIGHT, TOP, BOTTOM = 70, 560, 20, 380


def plot_log_log(curves: Mapping[str, Mapping[int, float]], x_name: str, y_name: str) -> str:
    xs = [log10(x) for curve in curves.values() for x in curve]
    ys = [log10(y) for curve in curves.values() for y in curve.values()]
    low, high = floor(min(ys)), ceil(max(ys))

    def to_pixel_x(power: float) -> float:
        return round(LEFT + (power - min(xs)) / (max(xs) - min(xs)) * (RIGHT - LEFT), 1)

    def to_pixel_y(power: float) -> float:
        return round(BOTTOM - (power - low) / (high - low) * (BOTTOM - TOP), 1)

    def format_label(x: float, y: float, text: str, anchor: str, color: str = "black") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}">{text}</text>'

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 430" font-family="sans-serif"'
        ' font-size="13"><rect width="760" height="430" fill="white"/>',
        format_label((LEFT + RIGHT) / 2, BOTTOM + 40, x_name, "middle"),
        format_label(LEFT + 6, TOP + 16, y_name, "start"),
    ]
    for power in range(ceil(min(xs)), floor(max(xs)) + 1):
        parts.append(f'<path d="M{to_pixel_x(power)} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(format_label(to_pixel_x(power), BOTTOM + 18, f"{10**power:,}", "middle"))
    for power in range(low, high + 1):
        parts.append(f'<path d="M{LEFT} {to_pixel_y(power)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(format_label(LEFT - 8, to_pixel_y(power) + 4, f"{10.0**power:g}", "end"))
    # The legend is in the order of the curves' right ends.
    for index, name in enumerate(sorted(curves, key=lambda name: -max(curves[name].values()))):
        color = f"hsl({index * 108 % 360} 70% {30 + index % 2 * 15}%)"
        points = " ".join(
            f"{to_pixel_x(log10(x))},{to_pixel_y(log10(y))}" for x, y in curves[name].items()
        )
        parts.append(f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>')
        parts.append(format_label(RIGHT + 16, TOP + 16 + 20 * index, name, "start", color))
    return "\n".join([*parts, "</svg>\n"])
