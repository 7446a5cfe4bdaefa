// What advice is told of loops and steps. Inputs/anatomy.jq says how to read the lines.
// RUN: %device_ir %s > %t.ll
// RUN: cat %t.ll | %tables | jq -rf %S/Inputs/anatomy.jq > %t
// RUN: FileCheck %s < %t
// RUN: cat %t.ll | %tables | jq -c 'select(.symbol == "units").code.anatomy.steps[] \
// RUN:   | del(.line, .sites, .waits_for)' | FileCheck %s --check-prefix=UNITS

#define KERNEL extern "C" __global__ void

// An address may differ between threads or blocks by other means than their indices.
// CHECK-LABEL: kernel addresses
// CHECK: store+4 [by-thread] count=1
// CHECK: store+5 [by-block]
// CHECK: store+6 []
// CHECK: store+7 [by-thread]
// CHECK: store+8 [by-thread]
// CHECK: shuffle+9 [] count=1
// CHECK: store+9 [by-thread]
// CHECK: barrier+10 [] count=1
// CHECK: load+11 [] {{.*}} waits_for=barrier+10{{$}}
// CHECK: store+11 [by-block]
// CHECK: store+12 [] count=1 waits_for=barrier+10,load+12
KERNEL addresses(int *out, const int *in, int *next) {
  __shared__ int chosen;
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[threadIdx.x] = 1;
  out[blockIdx.x] = 2;
  out[gridDim.x] = 3;
  out[lane] = 4;
  out[atomicAdd(next, 1)] = 5;
  out[__shfl_down_sync(~0U, threadIdx.x, 1)] = 6;
  __syncthreads();
  out[*(int *)&chosen] = 7;
  chosen = *in;
}

// CHECK-LABEL: kernel ways
// CHECK: branch+2 [by-thread] count=1
// CHECK: store+6 [by-thread]
// CHECK: branch+7 [by-block two-sided]
KERNEL ways(int *out, int *other, int n) {
  int at = 0;
  if (threadIdx.x < 7) {
    at = n;
    atomicAdd(other, 1);
  }
  out[at] = 1;
  if (blockIdx.x < 3)
    atomicAdd(other, 2);
  else
    other[n] = 3;
}

static __device__ __noinline__ float kept(const float *in, int at) {
  return in[at];
}
// CHECK-LABEL: kernel calls
// CHECK: call+1 kept [noinline] count=1
// CHECK: store+1 [] count=1{{$}}
// CHECK: load{{.*}} [by-thread] count=1 caller=call+1
KERNEL calls(float *out, const float *in) {
  out[0] = kept(in, threadIdx.x);
}

static __device__ float first(const float *in) {
  return in[1];
}
static __device__ float second(const float *in) {
  return in[2];
}
__device__ float (*choices[])(const float *) = {first, second};
// CHECK-LABEL: kernel pointers
// CHECK: call+1 [indirect] count=1 waits_for=load+1
// CHECK: load{{.*}} caller=call+1
// CHECK: load{{.*}} caller=call+1
KERNEL pointers(float *out, const float *in, int which) {
  out[0] = choices[which](in);
}

// CHECK-LABEL: kernel divisions
// CHECK: division+1 i32 [same-in-block] count=1
// CHECK: division+2 i32 []
// CHECK-NOT: division+3
// CHECK: division+4 f32 [by-constant]
// CHECK: store+4 [] count=1 waits_for=division+4
// CHECK: division+5 i64 []
// CHECK: division+8 f32 [same-in-loop]
KERNEL divisions(float *out, unsigned *whole, long *wide, unsigned n, float by) {
  whole[0] = threadIdx.x % n;
  whole[1] = n / threadIdx.x;
  whole[2] = threadIdx.x / 7;
  out[3] = by / 3.0F;
  wide[0] /= wide[threadIdx.x];
#pragma unroll 1
  for (unsigned i = 0; i < n; i++)
    out[i] /= by + float(threadIdx.x);
}

// A call counts once, however many ways it has, and whatever takes its result.
// CHECK-LABEL: kernel math
// CHECK: loop+2 [fixed-trips library]
// CHECK: math+1 expf [] count=2
// CHECK: math+2 sinf {{.*}} count=1
// CHECK: math+3 powf [] count=1
// CHECK: math+4 logf [] count=1
// CHECK: math+4 sqrtf [] count=1
// CHECK: promotion+5 [] count=1
// CHECK: math+5 exp [promoted] count=1
// CHECK-NOT: math+6
// CHECK: math+9 tanhf [] count=4
// CHECK: math+11 pow {{.*}} count=1
KERNEL math(float *out, float x, float y) {
  out[0] = expf(x) + expf(y);
  out[1] = sinf(x);
  out[2] = powf(x, y);
  out[3] = sqrtf(logf(x));
  out[4] = exp(x * 0.3);
  out[5] = __expf(y + 1);
#pragma unroll
  for (int i = 0; i < 4; i++)
    y = tanhf(y);
  out[6] = y;
  out[7] = pow(x, 2.5);
}

// Only the first line is double because of a literal.
// CHECK-LABEL: kernel promotions
// CHECK: promotion+1 [] count=1
// CHECK-NOT: {{^}}promotion
KERNEL promotions(float *out, double *wide, long *whole, const float *in, double scale) {
  out[0] = in[0] * 0.3 + 0.1;
  out[1] = in[1] * 0.3F;
  wide[0] = in[2] * 0.3;
  out[2] = in[3] * 0.3 * scale;
  out[3] = (double(in[4]) * in[5] - double(in[6]) * in[7]) * 0.3;
  whole[0] = long(in[8] * 1e12);
  double sum = 0;
  for (int i = 0; i < 4; i++)
    sum += in[9 + i];
  out[4] = sum;
}

// CHECK-LABEL: kernel sharing
// CHECK: loop+2 [grid-stride settled] copies=1{{$}}
// CHECK: loop+5 [block-stride settled] copies=1{{$}}
// CHECK: loop+8 [settled takes-blocks] copies=1{{$}}
// CHECK: loop+10 [fixed-trips settled] copies=1 parent=2
// CHECK: loop+13 [settled] copies=4 stride=64
KERNEL sharing(float *out, int n) {
#pragma unroll 1
  for (int i = threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = 1;
#pragma unroll 1
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = 2;
#pragma unroll 1
  for (int i = blockIdx.x; i < n; i += gridDim.x)
#pragma unroll 1
    for (int j = 0; j < 100; j++)
      out[i * n + j] = 3;
#pragma unroll 4
  for (int i = threadIdx.x; i < n; i += 64)
    out[i] = 4;
}

// An address can come from the last trip through a value, a branch or memory.
// CHECK-LABEL: kernel chains
// CHECK: loop+4 [settled]
// CHECK: loop+7 [chained settled]
// CHECK: loop+10 [chained settled]
// CHECK: loop+16 [chained settled]
// CHECK: loop+20 [ends-on-data]
// CHECK: loop+23 [own-bounds settled]
KERNEL chains(int *out, const int *in, int n) {
  __shared__ int next;
  int sum = 0, at = 0;
#pragma unroll 1
  for (int i = 0; i < n; i++)
    sum += in[in[i]];
#pragma unroll 1
  for (int i = 0; i < n; i++)
    at = in[at];
#pragma unroll 1
  for (int i = 0; i < n; i++)
    if (in[at] > i) {
      at += 3;
      atomicAdd(out, 1);
    }
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    __syncthreads();
    next = in[next];
  }
  while (in[at] != 0)
    at++;
#pragma unroll 1
  for (int i = 0; i < in[threadIdx.x]; i++)
    sum ^= sum * i + 1;
  out[1] = sum + at;
}

struct Arrays {
  float *a, *b;
};
// CHECK-LABEL: kernel overlaps
// CHECK: load+3 [by-thread]
// CHECK: load+6 [overwritten]
// CHECK: load+9 []
// CHECK: load+9 [by-block overwritten]
// CHECK: load+12 [overwritten]
// CHECK: load+15 [by-thread overwritten]
// CHECK: load+21 [by-block overwritten]
// CHECK: load+22 [by-block]
KERNEL overlaps(float *a, const int *in, Arrays *both, int n) {
#pragma unroll 1
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    a[i] += 1;
#pragma unroll 1
  for (int i = 0; i < n; i++)
    a[i + n] = a[i];
#pragma unroll 1
  for (int i = 0; i < n; i++)
    a[in[i]] += 1;
#pragma unroll 1
  for (int i = 0; i < n; i++)
    a[i % 5] += 1;
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    a[threadIdx.x] *= 3;
    __syncthreads();
  }
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    *(char *)&both->a[i + n] = 1;
    a[i] = both->a[i];
    a[i] += both->b[i];
  }
}

// Nothing repeats across a barrier, or in a buffer that is written all over.
// CHECK-LABEL: kernel repeats
// CHECK: load+3 [] count=1 rounds
// CHECK: load+3 [] count=1 repeats=1
// CHECK: store+3 [by-thread] count=1 repeats=1
// CHECK-NOT: repeats=
KERNEL repeats(float *sum, const float *in, int *counts, const int *keys, int n) {
#pragma unroll 1
  for (int i = 0; i < n; i++)
    sum[threadIdx.x] += in[i] * in[n];
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    sum[i] = in[n];
    __syncthreads();
  }
#pragma unroll 1
  for (int i = 0; i < n; i++)
    counts[keys[i]] += counts[n];
}

// CHECK-LABEL: kernel again
// CHECK: load+1 [] count=1 rounds
// CHECK: load+3 [] count=1 repeats=1
// CHECK-NOT: repeats=
// CHECK: store+8 [] count=1 repeats=1
KERNEL again(int *out, int *other, int *in, int n) {
  out[0] = in[n] + 1;
  other[0] = 1;
  out[1] = in[n];
  atomicAdd(&in[threadIdx.x], 1);
  out[2] = in[n];
  out[3] = 1;
  other[1] = other[n];
  out[3] = 2;
}

// A store holds back a load from another buffer, unless that is known not to change. A load from
// its own buffer truly needs it.
// CHECK-LABEL: kernel held
// CHECK: load+1 [] count=1 rounds=500 least_rounds=333
// CHECK: load+2 [] count=1 held_by=store+1 rounds=1000 least_rounds=333
// CHECK: load+3 [] count=1 rounds=500 least_rounds=333
// CHECK: load+4 [] count=1 rounds=1000 least_rounds=1000
KERNEL held(float *out, const float *a, const float *__restrict__ b, int n) {
  out[0] = a[0];
  out[n] = a[n];
  out[2 * n] = b[n];
  out[3 * n] = out[5 * n];
}

// An address that comes through shared memory needs the barrier.
// CHECK-LABEL: kernel staged
// CHECK: load+4 [by-thread] count=1 held_by=barrier+3 rounds=500 least_rounds=500
// CHECK: load+5 [by-thread] count=1 rounds=500 least_rounds=1000
KERNEL staged(float *out, const float *a, const int *keys) {
  __shared__ int tile[64];
  tile[threadIdx.x] = keys[threadIdx.x];
  __syncthreads();
  float early = a[threadIdx.x];
  float late = a[tile[threadIdx.x ^ 1]];
  out[threadIdx.x] = early + late;
}

// CHECK-LABEL: kernel forked
// CHECK: load+2 [by-thread] count=1 held_by=branch+1 rounds=1000 least_rounds=500
KERNEL forked(float *out, const float *a, const float *b) {
  if (a[threadIdx.x] > 0)
    out[threadIdx.x] = b[threadIdx.x];
}

// However many stores come between, the last load needs the first.
// CHECK-LABEL: kernel forgotten
// CHECK: store+4 [] count=20
// CHECK: load+5 [by-thread] count=1 rounds=1000 least_rounds=1000
KERNEL forgotten(int *out, int *other, const int *in, int n) {
  out[n] = in[0];
#pragma unroll
  for (int i = 0; i < 20; i++)
    other[64 * i] = i;
  other[1] = out[threadIdx.x];
}

// CHECK-LABEL: kernel prefetched
// CHECK: load+5 [ahead]
// CHECK: load+6 []
KERNEL prefetched(float *out, const float *in, int n) {
  float next = 0;
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    float now = next;
    next = in[i];
    out[i] = now * in[i + n];
  }
}

static __device__ __noinline__ void borrow(float *array) {
  array[threadIdx.x % 2] += array[2];
}
// CHECK-LABEL: kernel arrays
// CHECK: load+4 [] count=1 rounds
// CHECK: store+4 [indexed-by-counter] count=1 array_bytes=64
// CHECK: load+7 [indexed-by-counter] count=1 array_bytes=64
// CHECK: load+11 [indexed-by-data] count=1 array_bytes=32
// CHECK: store+16 [by-thread indexed-by-data] count=1 array_bytes=128
// CHECK: store+20 [lent] count=1 array_bytes=12
KERNEL arrays(float *out, const float *in, int n) {
  float counted[16], picked[8], stack[32], lent[3];
#pragma unroll 1
  for (int i = 0; i < 16; i++)
    counted[i] = in[i];
#pragma unroll 1
  for (int i = 0; i < n; i++)
    out[i] = counted[i];
#pragma unroll 1
  for (int i = 0; i < 8; i++)
    picked[i] = in[i];
  out[0] = picked[n];
  int top = 0;
#pragma unroll 1
  for (int i = 0; i < n; i++)
    if (in[threadIdx.x + i] > 0)
      stack[top++] = 1.5F * float(i);
  out[1] = stack[1];
#pragma unroll 1
  for (int i = 0; i < 3; i++)
    lent[i] = in[i];
  borrow(lent);
  out[2] = lent[0];
}

// UNITS: {"instructions":[0,1],"integers":[0,1]}
// UNITS: {"instructions":[0,1],"doubles":[0,1]}
// UNITS: "name":"floorf","count":[0,1],"instructions":[0,1],"specials":[0,1]}
KERNEL units(int *out, double *wide, float *narrow, int a, double b, float c) {
  *out = a >> 3;
  *wide = b * b;
  *narrow = floorf(c);
}

static __device__ __noinline__ int descend(const int *in, int at) {
  return at < 2 ? in[at] : descend(in, at - 1) * descend(in, at - 2);
}
// Nothing here is a natural loop.
// CHECK-LABEL: kernel tangled
// CHECK-NOT: loop+
// CHECK: branch+8 [by-thread
KERNEL tangled(int *out, int n) {
  int at = 0;
  if (out[threadIdx.x])
    goto second;
first:
  out[at] += out[n];
second:
  at = at * 5 + 1;
  switch (out[at]) {
  case 1:
  case 5:
    goto first;
  case 7:
    __trap();
  default:
    out[0] = descend(out, at);
  }
}
