// Tiles each 2-D convolution, and computes its input inside the padded buffer. From tensor IR
// to buffer IR. Fails if a function with a convolution copies, as it must to pad an argument.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_pad_and_convolve(%target: !transform.any_op {transform.readonly}) {
    %convolutions = transform.structured.match
        ops{["linalg.conv_2d", "linalg.conv_2d_nchw_fchw", "linalg.conv_2d_nhwc_fhwc", "linalg.conv_2d_nhwc_hwcf"]}
        in %target : (!transform.any_op) -> !transform.any_op
    %functions = transform.get_parent_op %convolutions {isolated_from_above} : (!transform.any_op) -> !transform.any_op
    // The pad stays outside the loop: fused, each tile would pad a copy of its window.
    %tiled, %loops = transform.structured.tile_using_forall %convolutions tile_sizes [32, 32] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %functions {copies = 0} : !transform.any_op
    transform.yield
  }
}
