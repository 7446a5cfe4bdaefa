// A table says whether its kernel may reach buffers beyond its arguments (02) or keep one (04). The
// lowest bit says that it has the parameters' sizes.
// RUN: %device_ir %s | sed -nE 's/^@__wt_table_([^ ]+) = .*c"WTBL\\01\\00\\00\\00\\..\\(..).*/\1 \2/p' \
// RUN:   | FileCheck %s --match-full-lines

#define KERNEL extern "C" __global__ void

struct Fields {
  float *rows[4];
  long count;
};

static __device__ float *kept;

// CHECK: indexed 01
KERNEL indexed(float *out, const float *in, const long *indices, long *sums) {
  out[threadIdx.x] = in[indices[threadIdx.x]];
  sums[threadIdx.x] += indices[0];
}

// CHECK-NEXT: by_value 01
KERNEL by_value(Fields fields) {
  fields.rows[threadIdx.y][threadIdx.x] = 1;
}

// NOLINTBEGIN(performance-no-int-to-ptr)
// CHECK-NEXT: aligned 01
KERNEL aligned(float *out) {
  *reinterpret_cast<float *>((reinterpret_cast<size_t>(out) + 15) / 16 * 16) = 1;
}

// CHECK-NEXT: table 03
KERNEL table(const Fields *fields) {
  fields->rows[0][threadIdx.x] = 1;
}

// CHECK-NEXT: disguised 03
KERNEL disguised(const size_t *addresses) {
  *reinterpret_cast<float *>(addresses[threadIdx.x] ^ 1) = 1;
}
// NOLINTEND(performance-no-int-to-ptr)

// CHECK-NEXT: textured 03
KERNEL textured(float *out, cudaTextureObject_t texture) {
  *out = tex1Dfetch<float>(texture, 0);
}

static __device__ __noinline__ float read_kept() {
  return *kept;
}

// CHECK-NEXT: in_callee 03
KERNEL in_callee(float *out) {
  *out = read_kept();
}

// CHECK-NEXT: keeps 05
KERNEL keeps(float *in) {
  kept = in + 1;
}

// CHECK-NEXT: keeps_struct 05
KERNEL keeps_struct(Fields *out, Fields fields) {
  *out = fields;
}

// CHECK-NEXT: keeps_number 05
KERNEL keeps_number(size_t *out, const float *in) {
  *out = reinterpret_cast<size_t>(in) ^ 1;
}
