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

ANYWHERE = "*"

INTRODUCTION = """# Functions

Every function and class, under the header that gives it. `<devarray/devarray.hpp>` includes all but
`distributed`, `hdf5`, `imageio`, `ndimage`, `plot`, `thrust` and `wav`.
[Coming from NumPy](numpy.md) has the spellings, the methods and what is absent.

An argument with a `?` may be left out, and so may any option in braces. `./dev reference` makes
this page from the headers, and an HTML reference with every type and default.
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
    call: tuple[str, ...]  # The parameters' names, and the options as they are written.


@cache
def included_by(path: Path) -> list[Path]:
    names = re.findall(r"#include <devarray/(.*\.hpp)>", path.read_text(encoding="utf-8"))
    return [HEADERS / name for name in names]


def public_header(path: Path) -> str:
    """The header that lists a file. If several do, the one of its folder's name."""
    listing = [top.stem for top in sorted(HEADERS.glob("*.hpp")) if path in included_by(top)]
    if path.parent == HEADERS:
        return path.stem
    if not listing or path.parent.name in listing:
        return path.parent.name if (HEADERS / f"{path.parent.name}.hpp").exists() else "array"
    return listing[0]


@cache
def option_structs() -> dict[tuple[str, str], str]:
    """Each struct of options as it is written in a call, by its namespace and by its name alone."""
    found = {}
    for path in sorted(HEADERS.glob("**/*.hpp")):
        code = re.sub(r"//.*", "", path.read_text(encoding="utf-8"))
        for struct in re.finditer(r"(?ms)^struct (\w*options) \{(.*?)^\};", code):
            name, body = struct.groups()
            fields = re.findall(r"(?m)^  \w[^(=;]*? (\w+)(?:\[\d\])?(?:\{.*\}| =[^;]*)?;", body)
            written = "{" + ", ".join(f".{field}" for field in fields if field != "tag") + "}"
            namespace = NAMESPACE.findall(code[: struct.start()])[-1]
            found[namespace, name] = found[ANYWHERE, name] = written
    return found


def parameters(declaration: str, namespace: str) -> tuple[str, ...]:
    """From the text that follows a function's opening bracket."""
    names, depth, start = [], 0, 0
    for mark in re.finditer(r"[][(){}<>,]", declaration):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if depth < 0 or (depth == 0 and mark[0] == ","):
            declared, optional, _ = declaration[start : mark.start()].partition("=")
            words = re.findall(r"\w+", re.sub(r"\[\w*\]|(?<=options)_t", "", declared))
            structs = option_structs()
            options = [
                structs.get((namespace, word), structs.get((ANYWHERE, word))) for word in words[:-1]
            ]
            if words:
                name = words[-1] + "..." * ("... " in declared) + "?" * bool(optional)
                names.append(next(filter(None, options), name))
            start = mark.end()
        if depth < 0:
            break
    return tuple(names)


def entries_in(path: Path) -> Iterator[Entry]:
    namespace: str | None = None
    comment: list[str] = []
    lines = path.read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines):
        if opened := NAMESPACE.match(line):
            namespace = None if opened[1] == "detail" else opened[1] or ""
        elif line.startswith("}  // namespace") or namespace is None:
            namespace = None
        elif line.startswith("///"):
            comment.append(line[3:].strip())
        elif found := DECLARATION.match(line):
            text = " ".join(filter(None, comment))
            summary = re.split(r"(?<!^Collective\.)(?<=\.) (?=[A-Z`]|[fc]\[)", text)[0]
            call: tuple[str, ...] = ("x",) if "UNARY" in line else ("a", "b")
            if not found[1]:
                following = " ".join(lines[number : number + 6])[found.end() :]
                call = parameters(following, namespace) if found[3] else ()
            name = found[1] or found[2] or found[3]
            yield Entry(public_header(path), namespace, name, bool(found[2]), summary, call)
            comment = []
        elif not line:
            comment = []


def entries() -> dict[Entry, list[tuple[str, ...]]]:
    """The first entry of each name that has a comment, with the calls of all its overloads."""
    overloads: dict[tuple[str, str, str], list[Entry]] = {}
    for path in sorted(HEADERS.glob("**/*.hpp"), key=lambda path: (path.stem != "functions", path)):
        for entry in entries_in(path):
            if not re.search(r"_(options|result|t)$|^options$|^operator$", entry.name):
                overloads.setdefault((entry.header, entry.namespace, entry.name), []).append(entry)
    return {
        described: [entry.call for entry in same]
        for _, same in sorted(overloads.items())
        if (described := next((entry for entry in same if entry.summary), None))
    }


def spelled(calls: list[tuple[str, ...]]) -> list[str]:
    """The distinct calls. One that only leaves arguments out of another marks them as optional."""
    longest: list[list[str]] = []
    for call in sorted(calls, key=len, reverse=True):
        given = {name.rstrip("?") for name in call}
        wider = next(
            (each for each in longest if given <= {name.rstrip("?") for name in each}), None
        )
        if wider is None:
            longest.append(list(call))
        else:
            wider[:] = [n if n in call or n[-1] in "?}" else f"{n}?" for n in wider]
    return [f"({', '.join(call)})" for call in longest]


def index(listed: dict[Entry, list[tuple[str, ...]]]) -> str:
    text = INTRODUCTION
    for header in dict.fromkeys(entry.header for entry in listed):
        text += f"\n## `<devarray/{header}.hpp>`\n\n| `da::` | |\n|---|---|\n"
        for entry, calls in listed.items():
            if entry.header == header:
                name = f"{entry.namespace}::{entry.name}" if entry.namespace else entry.name
                forms = [""] if entry.is_class else spelled(calls)
                summary = entry.summary.replace("|", "\\|")
                text += f"| {', '.join(f'`{name}{form}`' for form in forms)} | {summary} |\n"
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
    for path, text in (INDEX, index(listed)), (HINTS, hints(list(listed))):
        if sys.argv[1:] != ["--check"]:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path.relative_to(ROOT)} is out of date: run tools/function_index.py")


if __name__ == "__main__":
    main()
