"""Has gdb print devarray's arrays, views, elements, expressions and shapes.

It only reads the program's memory, and calls none of its functions.
"""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable, Iterator
from string import ascii_lowercase

import gdb
import gdb.printing

MAX_RANK = 8
MOST_VALUES = 100_000  # Also under `set print elements unlimited`.
LONGEST_FORMULA = 200
REAL_CODES = {"double": "d", "float": "f", "float16": "e", "bfloat16": "bfloat16"}


class NotConstructedError(Exception):
    """An object's bytes break the rules of its class."""


def require(condition: bool) -> None:
    if not condition:
        raise NotConstructedError


def plain(of: gdb.Type) -> gdb.Type:
    return of.strip_typedefs().unqualified()


def short_name(of: gdb.Type) -> str:
    """With none of devarray's namespaces."""
    name = re.sub(r"devarray::(on_\w+::)?(detail::)?(ops::)?", "", str(of.strip_typedefs()))
    name = name.replace("basic_float16<11>", "float16").replace("basic_float16<8>", "bfloat16")
    return name.replace(" >", ">")


def scalars_in(value: gdb.Value) -> Iterator[gdb.Value]:
    """The numbers and pointers inside an atomic, an array or a smart pointer of any library."""
    of = plain(value.type)
    if of.code == gdb.TYPE_CODE_ARRAY:
        for index in range(of.range()[1] + 1):
            yield from scalars_in(value[index])
    elif of.code == gdb.TYPE_CODE_STRUCT:
        for field in of.fields():
            if hasattr(field, "bitpos"):  # Static members have none.
                yield from scalars_in(value[field])
    else:
        yield value


def dims_of(value: gdb.Value) -> tuple[int, ...]:
    count = int(value["count_"])
    require(0 <= count <= MAX_RANK)
    return tuple(int(each) for each in scalars_in(value["values_"]))[:count]


def shape_of(value: gdb.Value) -> tuple[int, ...]:
    shape = dims_of(value)
    require(all(extent >= 0 for extent in shape) and math.prod(shape) < 2**63)
    return shape


def real_text(code: str, data: bytes) -> str:
    """The fewest digits that give these bytes."""
    if code == "bfloat16":
        return f"{struct.unpack('f', bytes(2) + data)[0]:.3g}"
    value = struct.unpack(code, data)[0]
    for digits in range(1, 17):
        rounded = float(f"{value:.{digits}g}")
        try:
            if struct.pack(code, rounded) == data:
                return repr(rounded).removesuffix(".0")
        except OverflowError:
            continue
    return repr(value)


def complex_text(code: str, data: bytes) -> str:
    half = len(data) // 2
    return f"{real_text(code, data[:half])}+{real_text(code, data[half:])}j".replace("+-", "-")


def text_reader(element: gdb.Type) -> Callable[[bytes], str]:
    """The function from an element's bytes to its text."""
    element = plain(element)
    name = short_name(element)
    if element.code == gdb.TYPE_CODE_BOOL:
        return lambda data: "true" if any(data) else "false"
    if element.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR):
        return lambda data: str(int(gdb.Value(data, element)))
    if name in REAL_CODES:
        return lambda data: real_text(REAL_CODES[name], data)
    if parts := re.fullmatch(r"(?:std::(?:\w+::)?)?complex<(float|double)>", name):
        return lambda data: complex_text(REAL_CODES[parts[1]], data)
    return lambda data: gdb.Value(data, element).format_string(pretty_structs=False)


def print_option(name: str, setting: str | None = None) -> int:
    """From version 13, gdb tells those of the command at hand, such as `print -elements 9`."""
    if hasattr(gdb, "print_options"):
        return int(gdb.print_options()[name])
    return int(gdb.parameter(setting) or 0) if setting else 0


def values_text(
    element: gdb.Type, first: int, shape: tuple[int, ...], strides: tuple[int, ...]
) -> str:
    """In NumPy's brackets. Past `print elements`, each axis shows only its two ends."""
    if math.prod(shape) == 0:
        return "[]"
    limit = min(print_option("max_elements", "print elements") or MOST_VALUES, MOST_VALUES)
    shown = min(max(shape, default=1), limit)
    while math.prod(min(extent, shown) for extent in shape) > limit:
        shown -= 1
    text_of = text_reader(element)
    is_pretty = print_option("pretty_structs", "print pretty")

    def text(address: int, axis: int) -> str:
        if axis == len(shape):
            return text_of(bytes(gdb.selected_inferior().read_memory(address, element.sizeof)))

        def run(start: int, stop: int) -> list[str]:
            step = strides[axis] * element.sizeof
            return [text(address + i * step, axis + 1) for i in range(start, stop)]

        extent = shape[axis]
        if extent <= shown:
            items = run(0, extent)
        else:
            items = [*run(0, shown - shown // 2), "...", *run(extent - shown // 2, extent)]
        has_lines = axis < len(shape) - 1 and is_pretty
        return "[" + (",\n" + " " * (axis + 1) if has_lines else ", ").join(items) + "]"

    return ("\n" if len(shape) > 1 and is_pretty else "") + text(first, 0)


def region_text(region: gdb.Value, element: gdb.Type, is_on_gpu: bool) -> str:
    layout = region["elements"]
    shape, strides = shape_of(layout["shape"]), dims_of(layout["strides"])
    require(int(region["itemsize"]) == element.sizeof and len(strides) == len(shape))
    start = f" of shape {shape}"
    if math.prod(shape) == 0:
        return f"{start} = []"
    buffer = region["buffer"]["held_"]
    if not buffer:
        return ", moved from"
    memory = buffer["allocation_"]
    offset = int(layout["offset"])
    reaches = [(extent - 1) * stride for extent, stride in zip(shape, strides, strict=True)]
    lowest = offset + sum(min(reach, 0) for reach in reaches)
    highest = offset + sum(max(reach, 0) for reach in reaches)
    require(lowest >= 0 and (highest + 1) * element.sizeof <= int(memory["bytes"]))
    first = int(memory["memory"]) + offset * element.sizeof
    if next(scalars_in(buffer["awaits_launch_"])):
        return f"{start}, with no values until its graph is launched"
    if is_on_gpu:
        return (
            f"{start} on GPU {int(buffer['device_'])} at {first:#x}, where gdb cannot read: "
            "to see the values, have the program copy_to_host()"
        )
    return (
        start
        if print_option("summary")
        else f"{start} = {values_text(element, first, shape, strides)}"
    )


def view_region(view: gdb.Value) -> gdb.Value:
    """An element such as `a(i, j)` is a record, whose successors are those of its copies."""
    record = view["state_"]["value_"]["record_"]
    if not record:
        return view["state_"]["window_"]
    for _ in range(1000):
        successor = next(scalars_in(record["successor_"]))
        if not successor:
            return record["source_"]
        record = successor.cast(record.type)
    raise NotConstructedError


def host_array_text(array: gdb.Value, element: gdb.Type) -> str:
    shape = shape_of(array["shape_"])
    pointers = [each for each in scalars_in(array["values_"]) if "owner" not in str(each.type)]
    first = next(int(each) for each in pointers if plain(each.type).code == gdb.TYPE_CODE_PTR)
    strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    values = "" if print_option("summary") else f" = {values_text(element, first, shape, strides)}"
    return f" of shape {shape}{values}"


def formula_words(formula: gdb.Value, names: Iterator[str]) -> Iterator[str]:
    """A formula as nested calls, with a letter for each array."""
    name = short_name(plain(formula.type))
    if name.startswith("constant<"):
        yield str(formula["value"].format_string()).split(" '")[0]
    elif name.startswith("reusable<"):
        yield from formula_words(formula["formula"], names)
    elif not name.startswith("applied<"):
        yield "index" if "<position>" in name else next(names, "x")
    else:
        found = re.match(r"applied<(\w+)[<,>]", name)
        operation = found[1].removesuffix("_op") if found else "function"
        is_shown = operation not in ("named", "convert")
        yield f"{operation}(" if is_shown else ""
        slots = formula["args"]
        for number, slot in enumerate(plain(slots.type).fields()):
            yield ", " if number > 0 else ""
            yield from formula_words(slots[slot]["value"], names)
        yield ")" if is_shown else ""


def expression_text(expression: gdb.Value) -> str:
    value = expression["value_"]
    shape = shape_of(value["shape"])
    records = [
        each for each in scalars_in(value["operands"]) if each.type.code == gdb.TYPE_CODE_PTR
    ]
    if records and not records[0]:
        require(shape == (0,))
        return ", moved from"
    for record in filter(None, records):
        require(int(next(scalars_in(record["shares_"]))) > 0)
        require(len(shape_of(record["source_"]["elements"]["shape"])) <= len(shape))
    formula = ""
    for word in formula_words(value["formula"], iter(ascii_lowercase)):
        formula += word
        if len(formula) > LONGEST_FORMULA:
            formula += "..."
            break
    return f" of shape {shape}: {formula}"


def element_type(of: gdb.Type) -> gdb.Type:
    """That of an array, from its base `array_base<Derived, T>`."""
    bases = [field.type for field in of.fields() if field.is_base_class]
    return plain(bases[0].template_argument(1) if bases else of.template_argument(0))


class Printer:
    def __init__(self, value: gdb.Value, kind: str, is_on_gpu: bool) -> None:
        self._value = value
        self._kind = kind
        self._is_on_gpu = is_on_gpu

    def to_string(self) -> str:
        name = self._kind
        try:
            if self._kind == "dims":
                return str(dims_of(self._value))
            of = plain(self._value.type)
            element = element_type(of)
            is_read_only = short_name(of).startswith("device_view<") and "const" in short_name(of)
            name += f"<{'const ' if is_read_only else ''}{short_name(element)}>"
            return name + self._contents(element)
        except (NotConstructedError, gdb.MemoryError):
            return f"{name}, not constructed"
        except (gdb.error, RuntimeError) as cause:
            return f"{name}, unreadable: {cause}"

    def _contents(self, element: gdb.Type) -> str:
        value = self._value
        if self._kind == "host_array":
            return host_array_text(value, element)
        if self._kind == "expression":
            return expression_text(value)
        if self._kind == "device_view":
            return region_text(view_region(value), element, self._is_on_gpu)
        if self._kind == "selection":
            text = region_text(value["values_"]["owned_"], element, self._is_on_gpu)
            is_pending = next(scalars_in(value["pending_"]))
            return ", not gathered until its first use" if is_pending else text
        return region_text(value["owned_"], element, self._is_on_gpu)


class Lookup(gdb.printing.PrettyPrinter):  # type: ignore[misc]
    PATTERN = re.compile(
        r"devarray::(?:on_(host|cuda)[^:]*::)?"
        r"(dims$|(?:device_array|device_view|host_array|expression|selection)(?=<.*>$))"
    )

    def __call__(self, value: gdb.Value) -> Printer | None:
        of = plain(value.type)
        is_reference = of.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
        found = self.PATTERN.match(plain(of.target() if is_reference else of).tag or "")
        if not found:
            return None
        value = value.referenced_value() if is_reference else value
        return Printer(value, found[2], found[1] == "cuda")


gdb.printing.register_pretty_printer(None, Lookup("devarray"), replace=True)
