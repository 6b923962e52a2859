// RUN: %check_rewrite %s

// A partial tile whose size has the constant bound 16 meets a budget of 4096 peak bytes.
// steps: inline
func.func @kernel(%input: tensor<100xf32>) -> tensor<7xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<7xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<7xf32>) -> tensor<7xf32>
  %result = scf.forall (%i) in (7) shared_outs(%output = %zeros) -> tensor<7xf32> {
    %offset = affine.apply affine_map<(d) -> (d * 16)>(%i)
    %size = affine.min affine_map<(d) -> (100 - d * 16, 16)>(%i)
    %tile = tensor.extract_slice %input[%offset] [%size] [1] : tensor<100xf32> to tensor<?xf32>
    %temporary = tensor.empty(%size) : tensor<?xf32>
    %squares = linalg.square ins(%tile : tensor<?xf32>) outs(%temporary : tensor<?xf32>) -> tensor<?xf32>
    %init = tensor.extract_slice %output[%i] [1] [1] : tensor<7xf32> to tensor<f32>
    %sum = linalg.reduce { arith.addf } ins(%squares : tensor<?xf32>) outs(%init : tensor<f32>) dimensions = [0]
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %output[%i] [1] [1] : tensor<f32> into tensor<7xf32>
    }
  }
  return %result : tensor<7xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.include @hone_pipeline failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %root {peak_bytes = 4096} : !transform.any_op
    transform.yield
  }
}
