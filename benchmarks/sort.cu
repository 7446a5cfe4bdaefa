// Sorts with Thrust, by radix and by merging. It is here for the time that it takes to compile.
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

namespace {

struct scrambled {
  __device__ unsigned operator()(unsigned i) const { return i * 2654435761U; }
};

struct by_last_digit {
  __device__ bool operator()(unsigned a, unsigned b) const { return a % 10 < b % 10; }
};

} // namespace

int main() {
  thrust::device_vector<unsigned> keys(1 << 24);
  thrust::device_vector<int> places(keys.size());
  thrust::tabulate(keys.begin(), keys.end(), scrambled());
  thrust::sequence(places.begin(), places.end());
  thrust::sort_by_key(keys.begin(), keys.end(), places.begin());
  thrust::sort(keys.begin(), keys.end(), by_last_digit());
  return !thrust::is_sorted(keys.begin(), keys.end(), by_last_digit());
}
