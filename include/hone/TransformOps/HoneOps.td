//===- HoneOps.td - The transform.hone ops -----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_HONEOPS_TD
#define HONE_TRANSFORMOPS_HONEOPS_TD

include "hone/TransformOps/MetricOps.td"
include "hone/TransformOps/BufferOps.td"
include "hone/TransformOps/ControlFlowOps.td"
include "hone/TransformOps/DeviceOps.td"
include "hone/TransformOps/TensorOps.td"

#endif // HONE_TRANSFORMOPS_HONEOPS_TD
