#!/usr/bin/env python3
"""Applies steps to a program, checks the result, and prints it for FileCheck.

A step is a Hone op on the module (`op` or `op {options}`), a shipped sequence (`@hone_pipeline` or
`hone_pipeline`), a flag of mlir-opt, or `inline`: the file's own script. The steps are those of the
command line, else those of the `steps` directive, else `inline` if the file has a script, else
`hone_pipeline`. The directives are comments in the file:

    // steps: STEP...         the steps to apply
    // prints: TEXT           the next line that @main prints, under the checking allocator
    // lower: FLAG...         mlir-opt flags to apply before the usual lowering
    // count: N OP            @f holds exactly N of OP afterwards
    // at most: N PATTERN     bounds the matches of a Python regular expression in the result,
    // at least: N PATTERN    without its scripts
    // may leak               a leak is no error
    // may refuse             an error diagnostic from a step also passes
    // must refuse            only an error diagnostic from a step passes

The result must parse and verify. If the last step is a Hone op or sequence, applying it again must
change nothing. A file without `prints` is run only if the command line gives the steps: it must
then be free of tensors, and print what it printed before them.

HONE_BUILD_DIR selects the build.
"""

from __future__ import annotations

import argparse
import difflib
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from toolchain import (
    DiagnosticError,
    ToolError,
    apply_steps,
    execute_program,
    format_op,
    format_script,
    has_tensors,
    lower_to_llvm,
    run_lowered,
    run_mlir_opt,
    run_upstream_opt,
    strip_scripts,
)


def get_directives(source: str, name: str) -> list[str]:
    return re.findall(rf"// {name}: (.*)", source)


def has_directive(source: str, name: str) -> bool:
    return re.search(rf"// {name}\s*$", source, re.M) is not None


def get_words(source: str, name: str) -> list[str]:
    return shlex.split(" ".join(get_directives(source, name)))


def get_default_steps(source: str) -> list[str]:
    default = "inline" if "@__transform_main" in source else "hone_pipeline"
    return get_words(source, "steps") or [default]


def is_hone_step(step: str) -> bool:
    return step != "inline" and not step.startswith("-")


def get_hone_steps(steps: Iterable[str]) -> list[str]:
    return [re.sub("^hone_", "@hone_", step) for step in steps if is_hone_step(step)]


def run_steps(text: str, steps: Sequence[str], *flags: str) -> str:
    for is_hone, group in groupby(steps, is_hone_step):
        if is_hone:
            text = apply_steps(text, get_hone_steps(group), *flags)
        else:
            passes = ["--transform-interpreter" if step == "inline" else step for step in group]
            text = run_mlir_opt(text, *passes, *flags)
    return text


def check_valid(description: str, text: str) -> None:
    try:
        run_mlir_opt(text)
    except ToolError as error:
        raise ToolError(f"{description} does not parse and verify: {error}") from None


def check_rejection(source: str, steps: Sequence[str], error: DiagnosticError) -> None:
    """Raises ToolError if `error` comes from the parser or the verifier, and not from a step."""
    check_valid("the input", source)
    check_valid("the script", format_script([format_op(step) for step in get_hone_steps(steps)]))
    for count in range(1, len(steps) + 1):
        try:
            result = run_steps(source, steps[:count], "--verify-each=false")
        except DiagnosticError:
            # transform.apply_registered_pass runs the verifier regardless of that flag.
            if "pass pipeline failed" in str(error):
                raise error from None
            return
        check_valid(f"the result of {steps[count - 1]}", result)
    raise error


def expect_same(what: str, expected: str, actual: str) -> None:
    if expected.splitlines() != actual.splitlines():
        diff = difflib.unified_diff(expected.splitlines(), actual.splitlines(), lineterm="")
        raise ToolError("\n".join([f"{what} differs:", *diff]))


def check_counts(source: str, result: str) -> None:
    for expected, name in re.findall(r"// count: (\d+) (\S+)", source):
        function = re.search(r"^( *)\S+func .*@f\(.*\n(?:.*\n)*?\1\}", result, re.M)
        if not function:
            raise ToolError("`count` needs a function @f")
        actual = len(re.findall(rf"(?<![\w.]){re.escape(name)}(?![\w.])", function[0]))
        if actual != int(expected):
            raise ToolError(f"expected {expected} {name} in @f, found {actual}")


def check_bounds(source: str, result: str) -> None:
    for bound, argument in re.findall(r"// (at most|at least): (.*)", source):
        if not (match := re.fullmatch(r"(\d+) (.+)", argument)):
            raise ToolError(f"expected `{bound}: N PATTERN`, found `{bound}: {argument}`")
        limit, pattern = int(match[1]), match[2]
        count = len(re.findall(pattern, strip_scripts(result)))
        if count > limit if bound == "at most" else count < limit:
            raise ToolError(f"expected {bound} {limit} matches of `{pattern}`, found {count}")


def check_output(source: str, result: str, allow_leaks: bool, level: int) -> None:
    lines = get_directives(source, "prints")
    if not lines and has_tensors(source):
        raise ToolError("a program with tensors needs `prints` lines")
    expected = "\n".join(lines) if lines else execute_program(source, allow_leaks=True)
    if not expected:
        raise ToolError("@main prints nothing")
    if flags := get_words(source, "lower"):
        result = run_upstream_opt(strip_scripts(result), *flags)
    actual = run_lowered(lower_to_llvm(result), allow_leaks=allow_leaks, level=level)
    expect_same("the output", expected, actual)


def check_file(args: argparse.Namespace) -> None:
    source = args.file.read_text()
    steps = args.steps or get_default_steps(source)
    must_refuse = has_directive(source, "must refuse")
    try:
        result = run_steps(source, steps)
    except DiagnosticError as error:
        if not must_refuse and not has_directive(source, "may refuse"):
            raise
        check_rejection(source, steps, error)
        print(error)
        return
    print(result)
    if must_refuse:
        raise ToolError("expected an error diagnostic, but every step succeeded")
    check_valid("the result", result)
    check_counts(source, result)
    check_bounds(source, result)
    if not args.no_run and (args.steps or get_directives(source, "prints")):
        allow_leaks = args.allow_leaks or has_directive(source, "may leak")
        check_output(source, result, allow_leaks, args.level)
    if is_hone_step(steps[-1]) and not args.once:
        expect_same("a second application", result, run_steps(result, steps[-1:]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("steps", nargs="*", help="override those of the file; flags follow `--`")
    parser.add_argument("--allow-leaks", action="store_true", help="for IR without its frees")
    parser.add_argument(
        "-O", dest="level", type=int, choices=range(4), default=0, help="LLVM's optimization level"
    )
    parser.add_argument("--no-run", action="store_true", help="for IR without a @main")
    parser.add_argument("--once", action="store_true", help="for a recipe that is not idempotent")
    try:
        check_file(parser.parse_args())
    except ToolError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
