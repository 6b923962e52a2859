"""hone-c/Hone.h for ctypes, which releases the GIL during each call."""

from __future__ import annotations

from ctypes import (
    CDLL,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_ssize_t,
    c_uint,
    c_void_p,
    cast,
)
from pathlib import Path
from typing import Any


class StringRef(Structure):
    _fields_ = [("data", POINTER(c_char)), ("length", c_size_t)]

    @classmethod
    def of(cls, data: bytes) -> StringRef:
        """Refers to `data`, and keeps it alive."""
        return cls(cast(c_char_p(data), POINTER(c_char)), len(data))

    def __bytes__(self) -> bytes:
        return bytes(self.data[: self.length])

    def __str__(self) -> str:
        return bytes(self).decode(errors="replace")


class Handle(Structure):
    _fields_ = [("ptr", c_void_p)]


class Source(Structure):
    _fields_ = [("contents", StringRef), ("name", StringRef)]


OUTPUT_FORMATS = ("text", "generic", "bytecode")


class Options(Structure):
    _fields_ = [
        ("numParameters", c_ssize_t),
        ("parameters", POINTER(c_int64)),
        ("skipRemarks", c_bool),
        ("skipFigures", c_bool),
        ("allowUnregisteredDialects", c_bool),
        ("outputFormat", c_int),
    ]


class Message(Structure):
    pass


class Messages(Structure):
    _fields_ = [("size", c_ssize_t), ("data", POINTER(Message))]


Message._fields_ = [
    ("kind", StringRef),
    ("text", StringRef),
    ("file", StringRef),
    ("line", c_uint),
    ("column", c_uint),
    ("rewrite", StringRef),
    ("function", StringRef),
    ("remedy", StringRef),
    ("formatted", StringRef),
    ("notes", Messages),
]


class Signature(Structure):
    _fields_ = [
        ("function", StringRef),
        ("numResults", c_ssize_t),
        ("resultArguments", POINTER(c_int64)),
        ("sizeFunction", StringRef),
    ]


class Signatures(Structure):
    _fields_ = [("size", c_ssize_t), ("data", POINTER(Signature))]


try:
    _library = CDLL(str(Path(__file__).with_name("libHoneC.so")))
except OSError as error:
    raise ImportError(
        f"{error}; hone_mlir must be built, and needs MLIR 22 (libmlir-22 on Debian)"
    ) from error


def _declare_function(name: str, result: type | None, *arguments: type) -> Any:
    function = _library[name]
    function.restype = result
    function.argtypes = arguments
    return function


get_version = _declare_function("honeGetVersion", StringRef)
get_num_figures = _declare_function("honeGetNumFigures", c_ssize_t)
get_figure_name = _declare_function("honeGetFigureName", StringRef, c_ssize_t)
result_is_success = _declare_function("honeResultIsSuccess", c_bool, Handle)
result_get_diagnostics = _declare_function("honeResultGetDiagnostics", Messages, Handle)
result_get_remarks = _declare_function("honeResultGetRemarks", Messages, Handle)
result_get_signatures = _declare_function("honeResultGetSignatures", Signatures, Handle)
result_get_figure = _declare_function("honeResultGetFigure", c_int64, Handle, StringRef)
result_get_output = _declare_function("honeResultGetOutput", StringRef, Handle)
result_destroy = _declare_function("honeResultDestroy", None, Handle)
compiler_create = _declare_function("honeCompilerCreate", Handle, POINTER(Source), StringRef)
compiler_get_status = _declare_function("honeCompilerGetStatus", Handle, Handle)
compiler_compile = _declare_function(
    "honeCompilerCompile", Handle, Handle, Source, POINTER(Options)
)
compiler_destroy = _declare_function("honeCompilerDestroy", None, Handle)
