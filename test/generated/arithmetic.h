// The data and the arithmetic of generated kernels, as C, C++ and CUDA. Each floating-point
// function rounds once, as IEEE 754 prescribes, and none can make a NaN.
#ifndef WARPTALLY_GENERATED_ARITHMETIC_H
#define WARPTALLY_GENERATED_ARITHMETIC_H

#include <stdint.h>

#ifdef __CUDA__
#define ANYWHERE static inline __host__ __device__ __attribute__((always_inline))
#else
#define ANYWHERE static inline
#endif

enum { INPUT_BYTES = 1 << 20 };

// What the input and the output hold before a launch.
ANYWHERE uint32_t initial_word(uint32_t index) {
  uint32_t word = (index + 1) * 0x9e3779b1U;
  word = (word ^ word >> 15) * 0x85ebca6bU;
  return word ^ word >> 13;
}

// A wide load sums its words times these.
ANYWHERE uint32_t weight_of_word(uint32_t index) {
  return 2 * index + 1;
}

// The words of a wide store. They are never all zero, which would make it a memset.
ANYWHERE uint32_t stored_word(uint32_t value, uint32_t index) {
  return value * weight_of_word(index) + index;
}

// Adds what was loaded to a variable, and loses nothing of what that held.
ANYWHERE uint32_t gather(uint32_t held, uint32_t more) {
  return held * 31 + more;
}

ANYWHERE float real(uint32_t value) {
  return (float)(int32_t)value;
}

// Mixed, because ptxas 13.0 turns a narrow store of a float's bare bits into a conversion.
ANYWHERE uint32_t bits_of(float value) {
  uint32_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits ^ bits >> 16;
}

ANYWHERE uint32_t float_sum(uint32_t a, uint32_t b) {
  return bits_of(real(a) + real(b));
}

ANYWHERE uint32_t float_product(uint32_t a, uint32_t b) {
  return bits_of(real(a) * real(b));
}

ANYWHERE uint32_t float_quotient(uint32_t a, uint32_t b) {
  return bits_of(real(a) / real(b | 1));
}

ANYWHERE uint32_t float_fused(uint32_t a, uint32_t b) {
  return bits_of(__builtin_fmaf(real(a), real(b & 0xff), real(b)));
}

ANYWHERE uint32_t float_root(uint32_t a, uint32_t b) {
  return bits_of(__builtin_sqrtf((float)(a ^ b)));
}

ANYWHERE uint32_t double_quotient(uint32_t a, uint32_t b) {
  return bits_of((float)((double)a / (double)(b | 1)));
}

ANYWHERE uint32_t high_product(uint32_t a, uint32_t b) {
  return (uint32_t)((uint64_t)a * b >> 32);
}

ANYWHERE uint32_t rotated(uint32_t a, uint32_t b) {
  return a << (b & 31) | a >> (-b & 31);
}

ANYWHERE uint32_t signed_quotient(uint32_t a, uint32_t b) {
  return (uint32_t)((int32_t)a / (int32_t)((b & 0xffff) + 1));
}

ANYWHERE uint32_t bits_apart(uint32_t a, uint32_t b) {
  return (uint32_t)__builtin_popcount(a ^ b);
}

#endif
