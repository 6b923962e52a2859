"""What a schedule gives back, as plain values that can be pickled."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Message:
    """A diagnostic or a remark. It prints as a compiler would print it."""

    kind: str
    """In a diagnostic: error, warning, remark or note. In a remark: stays or changed."""
    text: str
    file: str
    """Empty, with line and column zero, where the location names no file."""
    line: int
    column: int
    rewrite: str
    """In a remark: who says so, in which `function`, and the `remedy` that might help."""
    function: str
    remedy: str
    notes: tuple[Message, ...]
    formatted: str = field(repr=False)

    def __str__(self) -> str:
        return self.formatted


@dataclass(frozen=True)
class Signature:
    """Where a function writes its former results, after `convert_results_to_arguments`."""

    result_arguments: tuple[int | None, ...]
    """For each former result, the index of its argument, or None if it is still a result."""
    size_function: str | None
    """The function that returns the dynamic sizes of the new arguments."""


@dataclass(frozen=True)
class Result:
    output: bytes
    """The IR, in the format that was asked for."""
    figures: dict[str, int]
    """By the names that `transform.hone.measure` takes. What is not known is left out."""
    remarks: tuple[Message, ...]
    diagnostics: tuple[Message, ...]
    signatures: dict[str, Signature] = field(default_factory=dict)
    """By the name of each function whose results were converted."""

    @property
    def ir(self) -> str:
        """The IR, if it was asked for as text."""
        return self.output.decode()


class Error(Exception):
    """The script or the payload is invalid, or the script failed."""

    def __init__(self, diagnostics: tuple[Message, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
