"""Prints a tensor program of an extreme shape, with a @main: stress_programs.py SHAPE SIZE."""

import sys

ONE, FOUR = "tensor<1xi32>", "tensor<4xi32>"


def generate_nested_regions(depth):
    """Loops and conditionals inside each other, which update one tensor."""
    yield f"func.func @f(%t0: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{"
    yield "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index"
    current, outer = "%t0", []
    for level in range(depth):
        outer.append(current)
        if level % 2:
            yield f"%r{level} = scf.if %go -> {FOUR} {{"
        else:
            carried = f"iter_args(%t{level + 1} = {current}) -> {FOUR}"
            yield f"%r{level} = scf.for %i{level} = %c0 to %c1 step %c1 {carried} {{"
            current = f"%t{level + 1}"
    yield f"%e = tensor.empty() : {FOUR}"
    inputs = f"{current}, {current} : {FOUR}, {FOUR}"
    yield f"%r{depth} = linalg.add ins({inputs}) outs(%e : {FOUR}) -> {FOUR}"
    for level in reversed(range(depth)):
        yield f"scf.yield %r{level + 1} : {FOUR}"
        yield f"}} else {{ scf.yield {outer[level]} : {FOUR} }}" if level % 2 else "}"
    yield f"return %r0 : {FOUR}\n}}"


def generate_slices(count):
    yield f"func.func @f(%t: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{\n%e = tensor.empty() : {ONE}"
    for index in range(count):
        yield f"%s{index} = tensor.extract_slice %t[{index % 4}] [1] [1] : {FOUR} to {ONE}"
        inputs = f"%s{index}, %s{index} : {ONE}, {ONE}"
        yield f"%p{index} = linalg.add ins({inputs}) outs(%e : {ONE}) -> {ONE}"


def emit_print_prefix(whole, count):
    yield f"%r = tensor.extract_slice {whole}[0] [4] [1] : tensor<{count}xi32> to {FOUR}"
    yield f"return %r : {FOUR}\n}}"


def generate_concat(count):
    """One concat of many computed inputs."""
    yield from generate_slices(count)
    inputs = ", ".join(f"%p{index}" for index in range(count))
    types = ", ".join([ONE] * count)
    yield f"%all = tensor.concat dim(0) {inputs} : ({types}) -> tensor<{count}xi32>"
    yield from emit_print_prefix("%all", count)


def generate_reversed_inserts(count):
    """Insertions in the reverse of the order in which their sources are computed."""
    yield from generate_slices(count)
    whole = f"tensor<{count}xi32>"
    yield f"%w{count} = tensor.empty() : {whole}"
    for index in reversed(range(count)):
        where = f"%w{index + 1}[{index}] [1] [1]"
        yield f"%w{index} = tensor.insert_slice %p{index} into {where} : {ONE} into {whole}"
    yield from emit_print_prefix("%w0", count)


def generate_select_chain(count):
    """A chain of choices between the previous tensor and its double, with a last doubling."""
    yield f"func.func @f(%v0: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{\n%e = tensor.empty() : {FOUR}"
    for index in range(count):
        inputs = f"%v{index}, %v{index} : {FOUR}, {FOUR}"
        yield f"%d{index} = linalg.add ins({inputs}) outs(%e : {FOUR}) -> {FOUR}"
        yield f"%v{index + 1} = arith.select %go, %v{index}, %d{index} : {FOUR}"
    last = f"%v{count}"
    yield f"%r = linalg.add ins({last}, {last} : {FOUR}, {FOUR}) outs({last} : {FOUR}) -> {FOUR}"
    yield f"return %r : {FOUR}\n}}"


def generate_blocks(count):
    """Diamonds of blocks in one loop, each of which may update the carried tensor."""
    yield f"func.func @f(%t: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{"
    yield f"%c0 = arith.constant 0 : index\ncf.br ^b0(%t : {FOUR})"
    for index in range(count):
        yield f"^b{index}(%t{index}: {FOUR}):"
        yield f"cf.cond_br %go, ^b{index + 1}(%t{index} : {FOUR}), ^w{index}\n^w{index}:"
        yield f"%u{index} = tensor.insert %x into %t{index}[%c0] : {FOUR}"
        yield f"cf.br ^b{index + 1}(%u{index} : {FOUR})"
    yield f"^b{count}(%last: {FOUR}):\ncf.cond_br %go, ^exit, ^b0(%last : {FOUR})\n^exit:"
    yield f"%r = linalg.add ins(%last, %last : {FOUR}, {FOUR}) outs(%last : {FOUR}) -> {FOUR}"
    yield f"return %r : {FOUR}\n}}"


def generate_rotating_loop(count):
    """A loop that rotates many tensors, and doubles one on each trip."""
    yield f"func.func @f(%t: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{\n%e = tensor.empty() : {FOUR}"
    yield "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index"
    for index in range(count):
        yield f"%s{index} = linalg.copy ins(%t : {FOUR}) outs(%e : {FOUR}) -> {FOUR}"
    carried = ", ".join(f"%p{index} = %s{index}" for index in range(count))
    types = ", ".join([FOUR] * count)
    yield f"%r:{count} = scf.for %i = %c0 to %c1 step %c1 iter_args({carried}) -> ({types}) {{"
    yield f"%d = linalg.add ins(%p1, %p1 : {FOUR}, {FOUR}) outs(%p1 : {FOUR}) -> {FOUR}"
    yield f"scf.yield %d, {', '.join(f'%p{(n + 2) % count}' for n in range(count - 1))} : {types}"
    yield f"}}\nreturn %r#0 : {FOUR}\n}}"


def format_double(result, source):
    inputs = f"{source}, {source} : {FOUR}, {FOUR}"
    return f"{result} = linalg.add ins({inputs}) outs(%e : {FOUR}) -> {FOUR}"


def format_sum(name, terms):
    """Defines `name` as the sum of `terms`, which it reads in their order."""
    yield f"{name}0 = arith.constant dense<0> : {FOUR}"
    for index, term in enumerate(terms):
        yield f"{name}{index + 1} = arith.addi {name}{index}, {term} : {FOUR}"


def format_mean(terms):
    """Returns the mean of `terms`, so that each of them must still hold its value."""
    yield from format_sum("%sum", terms)
    yield f"%count = arith.constant dense<{len(terms)}> : {FOUR}"
    yield f"%mean = arith.divui %sum{len(terms)}, %count : {FOUR}\nreturn %mean : {FOUR}\n}}"


def generate_skipped_layers(count):
    """Layers that each make a new tensor or pass theirs on, while all stay live."""
    yield f"func.func @f(%t: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{\n%e = tensor.empty() : {FOUR}"
    yield format_double("%a0", "%t")
    for index in range(count):
        yield f"%value{index} = arith.constant {index % 3} : i32"
        yield f"%skip{index} = arith.cmpi ne, %x, %value{index} : i32"
        yield f"%a{index + 1} = scf.if %skip{index} -> {FOUR} {{ scf.yield %a{index} : {FOUR} }}"
        yield f"else {{\n{format_double('%new', '%t')}\nscf.yield %new : {FOUR}\n}}"
    yield from format_mean([f"%a{index}" for index in reversed(range(count + 1))])


def generate_early_exits(count):
    """Tensors that stay live past checks, of which the last but one leaves the function."""
    yield f"func.func @f(%t: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{\n%e = tensor.empty() : {FOUR}"
    for index in range(count):
        yield format_double(f"%a{index}", "%t")
        yield f"%value{index} = arith.constant {index - count + 2} : i32"
        yield f"%fails{index} = arith.cmpi eq, %x, %value{index} : i32"
        yield f"cf.cond_br %fails{index}, ^error, ^next{index}\n^next{index}:"
    yield f"cf.br ^done\n^error:\n{format_double('%fallback', '%t')}\nreturn %fallback : {FOUR}"
    yield "^done:"
    yield from format_mean([f"%a{index}" for index in range(count)])


def generate_wide_call(count):
    """A call whose results may each be any of its operands, of which one is then updated."""
    names, types = [f"%a{index}" for index in range(count)], ", ".join([FOUR] * count)
    arguments = ", ".join(f"{name}: {FOUR}" for name in names)
    yield f"func.func private @choose(%go: i1, {arguments}) -> ({types}) {{"
    for index, name in enumerate(names):
        other = f"%r{index - 1}" if index else names[-1]
        yield f"%r{index} = arith.select %go, {other}, {name} : {FOUR}"
    yield f"return {', '.join(f'%r{index}' for index in range(count))} : {types}\n}}"
    yield f"func.func @f(%t: {FOUR}, %go: i1, %x: i32) -> {FOUR} {{\n%e = tensor.empty() : {FOUR}"
    yield from (format_double(name, "%t") for name in names)
    yield f"%r:{count} = call @choose(%go, {', '.join(names)}) : (i1, {types}) -> ({types})"
    yield f"%c0 = arith.constant 0 : index\n%new = tensor.insert %x into %r#0[%c0] : {FOUR}"
    yield f"%zero = tensor.extract %new[%c0] : {FOUR}\n%same = arith.cmpi eq, %zero, %x : i32"
    yield f"%first = arith.select %same, %r#1, %new : {FOUR}"
    yield from format_mean(["%first", *(f"%r#{index}" for index in range(2, count))])


MAIN = f"""\
func.func @main() {{
  %in = arith.constant dense<[1, 2, 3, 4]> : {FOUR}
  %go = arith.constant true
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %r = call @f(%in, %go, %zero) : ({FOUR}, i1, i32) -> {FOUR}
  %row = vector.transfer_read %r[%c0], %zero : {FOUR}, vector<4xi32>
  vector.print %row : vector<4xi32>
  // prints: ( 2, 4, 6, 8 )
  return
}}"""

if __name__ == "__main__":
    print(*globals()[f"generate_{sys.argv[1]}"](int(sys.argv[2])), MAIN, sep="\n")
