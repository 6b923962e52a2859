// RUN: hone-opt %s --hone-convert-results-to-arguments --remarks-filter-missed=hone -o %t 2>&1 | FileCheck %s
// RUN: not grep hone.result %t

// CHECK: Function=external {{.*}}its results stay: it has no body
func.func private @external() -> tensor<2xi32>

// CHECK: Function=address_taken {{.*}}its results stay: it has a use that is not a func.call
func.func @address_taken(%x: tensor<2xi32>) -> tensor<2xi32> {
  %address = func.constant @address_taken : (tensor<2xi32>) -> tensor<2xi32>
  return %x : tensor<2xi32>
}

// CHECK: Function=unranked {{.*}}it is unranked, has an encoding, or has elements that no memref can hold
func.func @unranked(%x: tensor<2xi32>) -> tensor<*xi32> {
  %y = tensor.cast %x : tensor<2xi32> to tensor<*xi32>
  return %y : tensor<*xi32>
}

// CHECK: Function=view {{.*}}it is not one allocation that is returned once
func.func @view(%x: memref<2xi32>) -> memref<?xi32> {
  %y = memref.cast %x : memref<2xi32> to memref<?xi32>
  return %y : memref<?xi32>
}

// CHECK: Function=dynamic {{.*}}its buffer has a dynamic size, a layout or a large alignment
func.func @dynamic(%size: index) -> memref<?xi32> {
  %y = memref.alloc(%size) : memref<?xi32>
  return %y : memref<?xi32>
}
