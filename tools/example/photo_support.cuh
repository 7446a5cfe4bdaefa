// What both versions of the example share: the input, and a check of the result on the CPU.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef FRAMES
#define FRAMES 20
#endif
#ifndef SIDE
#define SIDE 2048
#endif

constexpr int side = SIDE;
static_assert(side > 0 && side % 32 == 0, "SIDE must be a multiple of 32, the width of a tile");
constexpr int pixels = side * side;
constexpr int frames = FRAMES;
constexpr float gain = 2;

#define CHECK(call) check_status(call, __FILE__, __LINE__)

inline void check_status(cudaError_t status, const char *file, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
    exit(1);
  }
}

// Whole numbers, so that sums are exact in any order.
inline float pixel_at(int row, int column) {
  return static_cast<float>((row * 7 + column * column) % 191);
}

inline float *upload_photo() {
  std::vector<float> host(pixels);
  for (int i = 0; i < pixels; i++)
    host[i] = pixel_at(i / side, i % side);
  float *photo = nullptr;
  CHECK(cudaMalloc(&photo, pixels * sizeof(float)));
  CHECK(cudaMemcpy(photo, host.data(), pixels * sizeof(float), cudaMemcpyHostToDevice));
  return photo;
}

// Each total covers 256 pixels of the turned photograph.
inline bool check_totals(const float *totals) {
  std::vector<float> got(pixels / 256);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got.data(), totals, got.size() * sizeof(float), cudaMemcpyDeviceToHost));
  std::vector<float> expected(got.size());
  for (int i = 0; i < pixels; i++)
    expected[i / 256] += fminf(pixel_at(i % side, i / side) * gain, 255);
  double sum = 0;
  for (float total : got)
    sum += total;
  printf("mean brightness %.3f: %s\n", sum / pixels, got == expected ? "right" : "WRONG");
  return got == expected;
}
