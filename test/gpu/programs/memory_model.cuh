// Allocates, uses and frees at random, and works out the peaks, the late bytes and the spans the
// slow way.
#pragma once

#include "memory.cuh"
#include <algorithm>

struct Life {
  int *p;
  size_t bytes;
  int born, first, last, freed; // In steps; `first` is 0 until it is used.
  int rest_from = 0, rest_to = 0;
  int launches_at_last = 0, launches_in_rest = 0;
};

template <typename From, typename To>
size_t peak_of(const std::vector<Life> &lives, int steps, From from, To to) {
  std::vector<size_t> held(steps + 1);
  for (const Life &life : lives)
    for (int step = life.*from; step && step <= life.*to; step++)
      held[step] += life.bytes;
  return *std::max_element(held.begin(), held.end());
}

// Those of the largest, in order of allocation.
inline void print_spans(std::vector<Life> lives) {
  constexpr size_t kept = 1024;
  std::sort(lives.begin(), lives.end(), [](const Life &a, const Life &b) {
    return a.bytes != b.bytes ? a.bytes > b.bytes : a.born < b.born;
  });
  lives.resize(std::min(lives.size(), kept));
  std::sort(lives.begin(), lives.end(),
            [](const Life &a, const Life &b) { return a.born < b.born; });
  for (const Life &life : lives)
    printf("span %zu %d %d %d %d %d 0 %d known\n", life.bytes, life.born, life.first,
           life.rest_from, life.rest_to, life.first ? life.last : 0, life.freed);
}

inline void model() {
  constexpr int actions = 6000;
  constexpr size_t most_live = 200;
  unsigned state = 1;
  auto below = [&](size_t limit) { return ((state = state * 1664525 + 1013904223) >> 8) % limit; };
  std::vector<Life> live;
  std::vector<Life> lives;
  int step = 0;
  int launches = 0;
  for (int i = 0; i < actions || !live.empty(); i++) {
    size_t choice = i < actions ? below(10) : 9;
    if (live.empty() || (choice < 3 && live.size() < most_live)) {
      size_t bytes = (1 + below(64)) * 64;
      step++;
      live.push_back({fresh(bytes), bytes, step, 0, step, 0});
      continue;
    }
    std::swap(live[below(live.size())], live.back());
    Life &life = live.back();
    if (choice >= 8) {
      life.freed = step;
      OK(cudaFree(life.p));
      lives.push_back(life);
      live.pop_back();
      continue;
    }
    int *inside = life.p + below(life.bytes / sizeof(int));
    if (life.first && launches - life.launches_at_last > life.launches_in_rest) {
      life.launches_in_rest = launches - life.launches_at_last;
      life.rest_from = life.last;
      life.rest_to = step + 1;
    }
    if (choice % 2) {
      bump<<<1, 1>>>(inside);
      launches++;
    } else {
      OK(cudaMemsetAsync(inside, 0, sizeof(int)));
    }
    life.launches_at_last = launches;
    life.last = ++step;
    life.first = life.first ? life.first : step;
  }
  size_t late_bytes = 0;
  for (const Life &life : lives)
    late_bytes += life.freed > life.last ? life.bytes : 0;
  printf("%zu %zu %zu %zu\n", peak_of(lives, step, &Life::born, &Life::freed),
         peak_of(lives, step, &Life::born, &Life::last),
         peak_of(lives, step, &Life::first, &Life::last), late_bytes);
  printf("totals %zu %d\n", lives.size(), step);
  print_spans(lives);
}
