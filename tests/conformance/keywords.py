"""Cases whose last argument holds SciPy's keywords, for tests/support/named_values.hpp."""

from collections.abc import Callable
from typing import Any

from cases import Cases


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


class WithKeywords:
    """Records calls to one function: `record(x, 3, axis=0)`."""

    def __init__(self, cases: Cases, name: str, function: Callable[..., Any], ulps: float) -> None:
        self._cases = cases
        self._name = name
        self._function = function
        self._ulps = ulps

    def _bound(self, keywords: dict[str, Any]) -> tuple[Callable[..., Any], str]:
        text = " ".join(f"{key} {_text(value)}" for key, value in keywords.items())
        return lambda *given: self._function(*given[:-1], **keywords), text

    def __call__(self, *arguments: Any, **keywords: Any) -> None:
        function, text = self._bound(keywords)
        self._cases.add(self._name, function, *arguments, text, scaled_ulps=self._ulps)

    def refused(self, error: str, *arguments: Any, **keywords: Any) -> None:
        function, text = self._bound(keywords)
        self._cases.add_error(self._name, error, function, *arguments, text)
