"""Usage: plot_ratios.py RESULTS > docs/speed.svg

Draws each ratio to another tool from the tables that `make bench` left in the folder RESULTS.
"""

import csv
import math
import sys
from html import escape
from pathlib import Path

LEFT, WIDTH, TOP, STEP, LOWEST, HIGHEST = 400, 480, 50, 26, 0.15, 2500
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#555"
OWN_LIMITS = {"one thread", "the core's peak", "-march=native", "3,000 rows", "release 1.0", "row_predictor", "greedy"}

contests = {}
for path in sorted(Path(sys.argv[1]).glob("*.csv")):
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["peer"] and row["peer"] not in OWN_LIMITS:
                figures = contests.setdefault((row["title"], row["peer"]), {})
                figures.setdefault(row["figure"], []).append(float(row["value"]))
contests = {key: figures for key, figures in contests.items() if "ratio" in figures and "target" in figures}


def place(ratio):
    return round(LEFT + WIDTH * math.log(ratio / LOWEST) / math.log(HIGHEST / LOWEST), 1)


def text(x, y, content, anchor="start"):
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}">{escape(content)}</text>'


def dot(x, y):
    return f'<circle cx="{x}" cy="{y}" r="3.5" fill="{BLUE}" fill-opacity="0.45"/>'


def diamond(x, y):
    return f'<path d="M{x} {y - 7}l7 7l-7 7l-7 -7z" fill="{BLUE}" stroke="white"/>'


def tick(x, y):
    return f'<path d="M{x} {y - 9}v18" stroke="{ORANGE}" stroke-width="2.5"/>'


bottom = TOP + STEP * len(contests)
parts = []
for ratio in (0.3, 1, 3, 10, 30, 100, 300, 1000):
    colour = GREY if ratio == 1 else "#ddd"
    parts += [f'<path d="M{place(ratio)} {TOP - 14}V{bottom - 10}" stroke="{colour}"/>']
    parts += [text(place(ratio), bottom, f"{ratio}×", "middle")]
parts += [text(LEFT + WIDTH / 2, bottom + 22, "times as fast as the other tool, on one thread", "middle")]
for x, mark, meaning in ((LEFT, dot, "a data set"), (LEFT + 130, diamond, "geometric mean"), (LEFT + 300, tick, "target")):
    parts += [mark(x, 16), text(x + 12, 16, meaning)]
for k, ((title, peer), figures) in enumerate(sorted(contests.items(), key=lambda item: -item[1]["geometric mean"][0])):
    y = TOP + STEP * k
    parts += [text(LEFT - 10, y, title if peer in title else f"{title} ({peer})", "end"), tick(place(figures["target"][0]), y)]
    parts += [dot(place(ratio), y) for ratio in figures["ratio"]] + [diamond(place(figures["geometric mean"][0]), y)]

size = f'width="{LEFT + WIDTH + 30}" height="{bottom + 40}"'
print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">')
print(f'<rect {size} fill="white"/>', *parts, "</svg>", sep="\n")
