// RUN: %check_rewrite %s

// The source of an nvgpu.tma.async.store must not share bytes with a buffer that is written before the store is awaited.
// steps: plan_memory
// at most: 0 memref<4096xi8
!tile = memref<32x32xf32, 3>
!descriptor = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @store_two_tiles(%descriptor: !descriptor, %x: f32, %y: f32) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %first = memref.alloc() : !tile
  linalg.fill ins(%x : f32) outs(%first : !tile)
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
  nvgpu.tma.async.store %first to %descriptor[%c0, %c0] : !tile -> !descriptor
  %second = memref.alloc() : !tile
  linalg.fill ins(%y : f32) outs(%second : !tile)
  nvvm.fence.proxy {kind = #nvvm.proxy_kind<async.shared>, space = #nvvm.shared_space<cta>}
  nvgpu.tma.async.store %second to %descriptor[%c32, %c0] : !tile -> !descriptor
  nvvm.cp.async.bulk.commit.group
  nvvm.cp.async.bulk.wait_group 0
  return
}
