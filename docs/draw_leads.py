"""Draws leads.svg from the first table of performance.md."""

from pathlib import Path

FOLDER = Path(__file__).parent
SERIES = {"Lead in bulk": "#1b5fd1", "Lead, one a call": "#d98a1f"}
LEFT, TOP, ROW, WIDTH = 150, 62, 36, 660


def first_table() -> list[dict[str, str]]:
    table = next(block for block in (FOLDER / "performance.md").read_text().split("\n\n") if block.startswith("|"))
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def main() -> None:
    rows = first_table()
    scale = (WIDTH - LEFT - 60) / max(float(row[name].rstrip("x")) for row in rows for name in SERIES)
    bottom = TOP + ROW * len(rows)
    marks = ['<text x="12" y="22" font-weight="bold">Times as fast as the fastest of five other solvers</text>']
    for number, (name, colour) in enumerate(SERIES.items()):
        marks.append(f'<text x="{LEFT + 130 * number}" y="46" fill="{colour}">■ {name}</text>')
        for index, row in enumerate(rows):
            y, length = TOP + ROW * index + 14 * number, scale * float(row[name].rstrip("x"))
            marks.append(f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="13" fill="{colour}"/>')
            marks.append(f'<text x="{LEFT + length + 5:.0f}" y="{y + 11}" font-size="12">{row[name]}</text>')
    for index, row in enumerate(rows):
        marks.append(f'<text x="{LEFT - 8}" y="{TOP + ROW * index + 18}" text-anchor="end">{row["Corpus"]}</text>')
    marks.append(f'<path d="M{LEFT + scale:.0f} {TOP - 4}V{bottom}" stroke="#1d2330" stroke-dasharray="3"/>')
    marks.append(f'<text x="{LEFT + scale:.0f}" y="{bottom + 14}" text-anchor="middle" font-size="12">1x</text>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 24}" font-family="sans-serif"'
    head += ' font-size="14" fill="#1d2330">\n<rect width="100%" height="100%" fill="#fff"/>'
    (FOLDER / "leads.svg").write_text("\n".join([head, *marks, "</svg>\n"]))


if __name__ == "__main__":
    main()
