"""Tables in Markdown."""


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def section(title: str, header: list[str], rows: list[list[str]], note: str = "") -> str:
    """Nothing, if there are no rows."""
    text = f"\n### {title}\n\n{table(header, rows)}" + (f"\n{note}\n" if note else "")
    return text if rows else ""
