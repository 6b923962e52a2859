"""Passes Python values to the C API, and copies its results."""

from __future__ import annotations

import json
import os
import weakref
from array import array
from collections.abc import Iterable, Mapping, Sequence
from ctypes import c_int64
from pathlib import Path
from typing import Literal

from . import _capi
from ._results import Error, Message, Result, Signature

_METRIC_NAMES = [_capi.get_figure_name(index) for index in range(_capi.get_num_figures())]


Option = bool | int | str | Sequence[int]


def _format_option(value: Option) -> str:
    """`value` in the syntax of MLIR. A `str` that starts with `#` is an attribute already."""
    return value if isinstance(value, str) and value.startswith("#") else json.dumps(value)


def _read_source(source: object, default_name: str) -> tuple[bytes, str]:
    """The contents of `source`, and its file name for locations."""
    if isinstance(source, os.PathLike):
        name = os.fsdecode(source)
        return Path(name).read_bytes(), name
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), default_name
    return str(source).encode(), default_name


def _to_source(contents: bytes, name: str) -> _capi.Source:
    return _capi.Source(_capi.StringRef.of(contents), _capi.StringRef.of(os.fsencode(name)))


def _copy_messages(messages: _capi.Messages) -> tuple[Message, ...]:
    return tuple(
        Message(
            kind=str(message.kind),
            text=str(message.text),
            file=str(message.file),
            line=message.line,
            column=message.column,
            rewrite=str(message.rewrite),
            function=str(message.function),
            remedy=str(message.remedy),
            notes=_copy_messages(message.notes),
            formatted=str(message.formatted),
        )
        for message in messages.data[: messages.size]
    )


def _copy_metrics(result: _capi.Handle) -> dict[str, int]:
    figures = {str(name): _capi.result_get_figure(result, name) for name in _METRIC_NAMES}
    return {name: value for name, value in figures.items() if value >= 0}


def _copy_signatures(result: _capi.Handle) -> dict[str, Signature]:
    signatures = _capi.result_get_signatures(result)
    return {
        str(entry.function): Signature(
            tuple(
                None if index < 0 else index for index in entry.resultArguments[: entry.numResults]
            ),
            str(entry.sizeFunction) or None,
        )
        for entry in signatures.data[: signatures.size]
    }


def _raise_on_failure(result: _capi.Handle) -> tuple[Message, ...]:
    """The diagnostics of a success."""
    diagnostics = _copy_messages(_capi.result_get_diagnostics(result))
    if not _capi.result_is_success(result):
        raise Error(diagnostics)
    return diagnostics


class _Compiler:
    """Owns a `HoneCompiler`, which is immutable, so all copies of a `Schedule` share one."""

    def __init__(self, script: tuple[bytes, str] | None, entry_point: str) -> None:
        self._arguments = (script, entry_point)
        source = None if script is None else _to_source(*script)
        self.handle = _capi.compiler_create(source, _capi.StringRef.of(entry_point.encode()))
        # Not at exit, when daemon threads may still use it.
        weakref.finalize(self, _capi.compiler_destroy, self.handle).atexit = False
        _raise_on_failure(_capi.compiler_get_status(self.handle))

    def __deepcopy__(self, memo: object) -> _Compiler:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        # The handle is an address in this process, so unpickling parses the script again.
        return _Compiler, self._arguments


class Schedule:
    """A transform script, parsed once for any number of payloads and threads.

    A script or a payload is a path object, text or bytecode as bytes, or anything whose
    `str` is MLIR. Without a script, `entry_point` names a shipped sequence. It defaults to
    `__transform_main` in a script, or else to `hone_pipeline`. A schedule can be copied and
    pickled. `options` are attributes for the Hone ops that the entry point runs.
    """

    def __init__(
        self,
        script: object = None,
        entry_point: str = "",
        options: Mapping[str, Option] | None = None,
    ) -> None:
        for name, value in (options or {}).items():
            entry_point += f" {name}={_format_option(value)}"
        source = None if script is None else _read_source(script, "<script>")
        self._compiler = _Compiler(source, entry_point)

    def apply(
        self,
        payload: object,
        *,
        parameters: Iterable[int] = (),
        output: Literal["text", "generic", "bytecode"] = "text",
        remarks: bool = True,
        figures: bool = True,
        allow_unregistered_dialects: bool = False,
    ) -> Result:
        """Transforms a copy of `payload`, or raises `Error`.

        `parameters` are for the `!transform.param<i64>` arguments of the entry point.
        """
        if output not in _capi.OUTPUT_FORMATS:
            raise ValueError(f"expected output to be one of {_capi.OUTPUT_FORMATS}: {output!r}")
        # Unlike ctypes, an array refuses what does not fit.
        values = array("q", parameters)
        options = _capi.Options(
            numParameters=len(values),
            parameters=(c_int64 * len(values))(*values),
            skipRemarks=not remarks,
            skipFigures=not figures,
            allowUnregisteredDialects=allow_unregistered_dialects,
            outputFormat=_capi.OUTPUT_FORMATS.index(output),
        )
        source = _to_source(*_read_source(payload, "<payload>"))
        result = _capi.compiler_compile(self._compiler.handle, source, options)
        try:
            return Result(
                diagnostics=_raise_on_failure(result),
                output=bytes(_capi.result_get_output(result)),
                figures=_copy_metrics(result),
                remarks=_copy_messages(_capi.result_get_remarks(result)),
                signatures=_copy_signatures(result),
            )
        finally:
            _capi.result_destroy(result)


def apply(
    payload: object,
    script: object = None,
    entry_point: str = "",
    options: Mapping[str, Option] | None = None,
) -> Result:
    """Short for `Schedule(script, entry_point, options).apply(payload)`."""
    return Schedule(script, entry_point, options).apply(payload)
