"""Prints functions that exceed the limits on users, moved ops and aliases of a tensor."""

# Each of the three limits is 64.
OP_COUNT = 70


def repeat_line(template: str) -> str:
    """Formats `template` OP_COUNT times, with the fields `index` and `next`."""
    return "\n  ".join(template.format(index=index, next=index + 1) for index in range(OP_COUNT))


print(f"""\
!tile = tensor<2xi32>

func.func @many_users(%input: !tile, %buffer: memref<2xi32>, %i: index) {{
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  {repeat_line("%element{index} = tensor.extract %tile[%i] : !tile")}
  bufferization.materialize_in_destination %tile in restrict writable %buffer
    : (!tile, memref<2xi32>) -> ()
  return
}}

func.func @long_chain(%input: !tile, %whole: tensor<?xi32>, %offset0: index) -> tensor<?xi32> {{
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  {repeat_line("%offset{next} = arith.addi %offset{index}, %offset0 : index")}
  %result = tensor.insert_slice %tile into %whole[%offset{OP_COUNT}] [2] [1]
    : !tile into tensor<?xi32>
  return %result : tensor<?xi32>
}}

func.func @many_aliases(%a: !tile, %b: !tile, %condition: i1, %x: i32, %i: index) -> !tile {{
  {repeat_line("%alias{index} = arith.select %condition, %a, %b : !tile")}
  %result = tensor.insert %x into %a[%i] : !tile
  {repeat_line("%element{index} = tensor.extract %alias{index}[%i] : !tile")}
  return %result : !tile
}}""")
