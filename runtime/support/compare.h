// Comparing, and orders for sorting and searching.
#ifndef WARPTALLY_SUPPORT_COMPARE_H
#define WARPTALLY_SUPPORT_COMPARE_H

#include <stdint.h>
#include <string.h>

static inline uint64_t larger(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static inline uint64_t smaller(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

// What is left of `a` without `b`, or nothing.
static inline uint64_t left_of(uint64_t a, uint64_t b) {
  return a > b ? a - b : 0;
}

static inline int compare_numbers(uint64_t left, uint64_t right) {
  return (left > right) - (left < right);
}

// For a list of such numbers.
static inline int compare_listed_numbers(const void *left, const void *right) {
  return compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

static inline int compare_pointers(const void *left, const void *right) {
  return compare_numbers((uintptr_t)left, (uintptr_t)right);
}

static inline int compare_strings(const void *left, const void *right) {
  return strcmp(left, right);
}

// For structs that begin with the pointer that they are found by.
static inline int compare_first_pointers(const void *left, const void *right) {
  return compare_pointers(*(const void *const *)left, *(const void *const *)right);
}

#endif
