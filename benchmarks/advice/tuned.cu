// Kernels that the advisor should leave alone. Each is checked against a plain one.
#include "pair.cuh"

#include "tuned/arithmetic.cuh"
#include "tuned/rows.cuh"
#include "tuned/streams.cuh"

int main(int argc, char **argv) {
  return run_pairs(argc, argv);
}
