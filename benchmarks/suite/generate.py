"""Writes the rows' devarray statements as C++ sources, which compile side by side."""

import argparse
import json
import re
from pathlib import Path

from rows import (
    PROGRAMS,
    RESPELLED,
    Input,
    Row,
    Table,
    Workload,
    choose,
    in_arrays,
    load_tables,
    names_in,
)

CPP_TYPES = {
    "b1": "bool",
    **{f"i{size}": f"std::int{8 * size}_t" for size in (1, 2, 4, 8)},
    **{f"u{size}": f"std::uint{8 * size}_t" for size in (1, 2, 4, 8)},
    "f2": "da::float16",
    "bf16": "da::bfloat16",
    "f4": "float",
    "f8": "double",
    "c8": "da::complex<float>",
    "c16": "da::complex<double>",
}
CPP_NAMES = {
    "N": "const std::int64_t N = problem_size();",
    "SIDE": "const std::int64_t SIDE = problem_side();",
    "g": "static da::random::generator g(1);",
}


def split_value(cpp: str) -> tuple[str, str]:
    """The statements, and what follows the last semicolon outside brackets."""
    depth = end = 0
    for token in re.finditer(r'"(?:\\.|[^"\\])*"|[][(){};]', cpp):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == ";" and depth == 0:
            end = token.end()
    if depth or not cpp[end:].strip():
        raise ValueError(f"this must close its brackets, and end with a value: {cpp}")
    return cpp[:end], cpp[end:].strip()


def programs_of(row: Row) -> list[Path]:
    headers = (PROGRAMS / f"{name}.hpp" for name in sorted(names_in(row.cpp)))
    return [header for header in headers if f"{header.stem}::" in row.cpp and header.exists()]


def parameter(name: str, given: Input) -> str:
    return f"da::{'host' if given.on_host else 'device'}_array<{CPP_TYPES[given.type]}>& {name}"


def row_source(table: Table, row: Row, space: str) -> str:
    """A namespace with the function `run`. A respelled row has its own copy of its programs."""
    copies = programs_of(row) if row.name.endswith(RESPELLED) else []
    parameters = [parameter(name, table.inputs[name]) for name in table.inputs_of(row.cpp)]
    statements, value = split_value(row.cpp)
    body = [line for name, line in CPP_NAMES.items() if name in names_in(row.cpp)]
    body += [statements, f"outcome.take({value});"]
    return "\n".join(
        [
            f"namespace {space} {{",
            *(re.sub(r"(?m)^#.*\n", "", in_arrays(copy.read_text("utf-8"))) for copy in copies),
            f"void run({', '.join(['results& outcome', *parameters])}) {{",
            *(f"  {line}" for line in body if line),
            "}\n}\n",
        ]
    )


def source(table: Table, rows: list[Row]) -> str:
    spaces = [f"row{i}_" + "_".join(re.findall("[A-Za-z0-9]+", r.name)) for i, r in enumerate(rows)]
    programs = sorted({header.name for row in rows for header in programs_of(row)})
    named = list(zip(rows, spaces, strict=True))
    return "\n".join(
        [
            f"// Generated from the group '{table.group}' by benchmarks/suite/generate.py.",
            *(f"#include <devarray/{header}>" for header in table.headers),
            *(f'#include "{header}"' for header in ["devarray_job.hpp", *programs]),
            "\nnamespace {\n",
            *(row_source(table, row, space) for row, space in named),
            "const job_list listed{",
            *(
                f"    {{{json.dumps(row.name, ensure_ascii=False)}, job_of({space}::run)}},"
                for row, space in named
            ),
            "};\n\n}\n",
        ]
    )


def generate(chosen: list[Workload], folder: Path) -> None:
    """Leaves in `folder` the sources of those rows alone, and touches none that is unchanged."""
    by_table: dict[Table, dict[Row, None]] = {}
    for each in chosen:
        if each.row.cpp:
            by_table.setdefault(each.table, {})[each.row] = None
    texts = {}
    for table, unique in by_table.items():
        rows, step = list(unique), table.rows_per_source
        for first in range(0, len(rows), step):
            name = re.sub(r"\W", "_", f"{table.group}_{first // step}")
            texts[folder / f"{name}.cpp"] = source(table, rows[first : first + step])
    folder.mkdir(parents=True, exist_ok=True)
    for stale in set(folder.glob("*.cpp")) - set(texts):
        stale.unlink()
    for path, text in texts.items():
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for rows' names")
    options = parser.parse_args()
    generate(choose(load_tables(), 24, options.only), options.folder)
