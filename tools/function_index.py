"""Makes docs/functions.md and the hints for missing headers from the headers' comments.

With --check, it only says whether they are up to date.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
HEADERS = ROOT / "include" / "devarray"
INDEX = ROOT / "docs" / "functions.md"
HINTS = HEADERS / "array" / "missing_headers.hpp"

NAMESPACE = re.compile(r"namespace devarray(?:::inline \w+|::(\w+))?(?:::\w+)* \{")
DECLARATION = re.compile(
    r"DEVARRAY_(?:UNARY|BINARY)\((\w+),"
    r"|(?:class|struct) (?:\[\[\w+\]\] |alignas\(.*\) )?(\w+)(?: :.*| final)? \{"
    r"|(?!template|using|static_assert|concept)[\w\[][^=(]*?[ *&](\w+)\((?!.*\) -> \1<)"
)
# After `using namespace devarray`, these would clash with a standard type or a likely variable.
WITHOUT_HINT = re.compile(r"any|stack|(less|greater)(_equal)?|logical_.*|in|out|inout|grid|cover")

INTRODUCTION = """# Functions

Every function and class, under the header that gives it. `<devarray/devarray.hpp>` includes all but
`distributed`, `hdf5`, `imageio`, `ndimage`, `plot`, `thrust` and `wav`.
[Coming from NumPy](numpy.md) has the spellings, the methods and what is absent. `./dev reference`
makes this page from the headers, and an HTML reference with every signature and option.
"""

HINTS_BEGIN = """\
// Names the header of a function that is called without it. tools/function_index.py writes this.
//
// `da::sort` reaches a hint only if devarray itself declares no `sort`. A plain `sort` takes any
// other function first, since nothing matches worse than `...`.
#pragma once

#include <devarray/core/traits.hpp>

namespace devarray_missing_headers {

// clang-format off
#define DEVARRAY_IS_IN(NAME, HEADER) template <class... T> auto NAME(...) { \\
  static_assert(devarray::detail::never<T...>, \\
                "include <devarray/" #HEADER ".hpp> for da::" #NAME); }
// clang-format on

// NOLINTBEGIN(cert-dcl50-cpp, modernize-avoid-variadic-functions)
"""

HINTS_END = """\
// NOLINTEND(cert-dcl50-cpp, modernize-avoid-variadic-functions)

#undef DEVARRAY_IS_IN

}  // namespace devarray_missing_headers

namespace devarray {
using namespace devarray_missing_headers;
}
"""


class Entry(NamedTuple):
    header: str
    namespace: str
    name: str
    is_class: bool
    summary: str


@cache
def included_by(path: Path) -> list[Path]:
    names = re.findall(r"#include <devarray/(.*\.hpp)>", path.read_text(encoding="utf-8"))
    return [HEADERS / name for name in names]


def public_header(path: Path) -> str | None:
    """The header that lists a file. If several do, the one of its folder's name."""
    listing = [top.stem for top in sorted(HEADERS.glob("*.hpp")) if path in included_by(top)]
    if path.parent == HEADERS:
        return path.stem
    if not listing or path.parent.name in listing:
        return path.parent.name if (HEADERS / f"{path.parent.name}.hpp").exists() else "array"
    return listing[0]


def entries_in(path: Path) -> Iterator[Entry]:
    namespace: str | None = None
    comment: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if opened := NAMESPACE.match(line):
            namespace = None if opened[1] == "detail" else opened[1] or ""
        elif line.startswith("}  // namespace") or namespace is None:
            namespace = None
        elif line.startswith("///"):
            comment.append(line[3:].strip())
        elif found := DECLARATION.match(line):
            text = " ".join(filter(None, comment))
            summary = re.split(r"(?<!^Collective\.)(?<=\.) (?=[A-Z`]|[fc]\[)", text)[0]
            name = found[1] or found[2] or found[3]
            yield Entry(public_header(path) or "", namespace, name, bool(found[2]), summary)
            comment = []
        elif not line:
            comment = []


def entries() -> list[Entry]:
    found: dict[tuple[str, str, str], Entry] = {}
    for path in sorted(HEADERS.glob("**/*.hpp"), key=lambda path: (path.stem != "functions", path)):
        for entry in entries_in(path):
            is_data = re.search(r"_(options|result|t)$|^options$|^operator$", entry.name)
            if entry.summary and not is_data:
                found.setdefault((entry.header, entry.namespace, entry.name), entry)
    return sorted(found.values())


def index(listed: list[Entry]) -> str:
    text = INTRODUCTION
    for header in dict.fromkeys(entry.header for entry in listed):
        text += f"\n## `<devarray/{header}.hpp>`\n\n| `da::` | |\n|---|---|\n"
        for entry in listed:
            if entry.header == header:
                name = f"{entry.namespace}::{entry.name}" if entry.namespace else entry.name
                summary = entry.summary.replace("|", "\\|")
                text += f"| `{name}` | {summary} |\n"
    return text


def hints(listed: list[Entry]) -> str:
    headers = {
        entry.name: entry.header
        for entry in sorted(listed, key=lambda entry: entry.header != "distributed")
        if not (entry.namespace or entry.is_class or WITHOUT_HINT.fullmatch(entry.name))
    }
    present = {entry.name for entry in listed if entry.header == "array"}
    lines = [
        f"DEVARRAY_IS_IN({name}, {headers[name]})\n" for name in sorted(headers.keys() - present)
    ]
    return HINTS_BEGIN + "".join(lines) + HINTS_END


def main() -> None:
    listed = entries()
    for path, text in (INDEX, index(listed)), (HINTS, hints(listed)):
        if sys.argv[1:] != ["--check"]:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path.relative_to(ROOT)} is out of date: run tools/function_index.py")


if __name__ == "__main__":
    main()
