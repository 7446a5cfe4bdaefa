// The harness of the advisor's benchmark. A program includes its pairs and calls `run_pairs`.
//
//   PROGRAM list                    prints NAME KIND
//   PROGRAM check [--small]         compares the outputs of each pair's versions
//   PROGRAM time                    checks, and prints NAME KIND BEFORE_NS AFTER_NS
//   PROGRAM profile --times FILE    launches each version as often as the output of `time` implies
//
// Further arguments choose pairs by kind or name. In a before version, a trailing comment of
// "edit:" and the pair's name marks each line that advice should point at.
#ifndef WARPTALLY_BENCHMARKS_ADVICE_PAIR_CUH
#define WARPTALLY_BENCHMARKS_ADVICE_PAIR_CUH

#include "common.cuh"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

struct Options {
  std::string command;
  std::string times;
  bool small = false;
};

class Bench;

struct Pair {
  const char *name;
  const char *kind;
  void (*body)(Bench &);
};

/// Owns one pair's buffers, and does with its two versions what the command asks.
class Bench {
public:
  using Launch = std::function<void()>;

  Bench(const Pair &pair, const Options &options) : pair(pair), options(options) {}
  Bench(const Bench &) = delete;
  Bench &operator=(const Bench &) = delete;
  ~Bench() {
    for (void *buffer : buffers)
      expect(cudaFree(buffer));
  }

  int size(int full, int small) const { return options.small ? small : full; }

  /// The next of a sequence that starts afresh for each pair.
  unsigned random() { return mix(++draws); }
  float uniform(float low, float high) { return low + (high - low) * unit_float(random()); }

  /// A buffer whose element i is make(i). Kernels must leave it unchanged.
  template <typename T, typename Make> T *input(int count, Make make) {
    std::vector<T> values(count);
    for (int i = 0; i < count; i++)
      values[i] = make(i);
    T *buffer = scratch<T>(count);
    expect(cudaMemcpy(buffer, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return buffer;
  }
  float *floats(int count, float low = 0, float high = 1) {
    return input<float>(count, [&](int) { return uniform(low, high); });
  }
  /// Random integers below `bound`, or of any value if that is 0.
  template <typename T = unsigned> T *integers(int count, unsigned bound = 0) {
    return input<T>(count,
                    [&](int) { return static_cast<T>(bound ? random() % bound : random()); });
  }
  /// Fills a __constant__ array from a buffer.
  template <typename T, size_t Count> void constant(T (&symbol)[Count], const T *buffer) {
    expect(cudaMemcpyToSymbol(symbol, buffer, sizeof symbol, 0, cudaMemcpyDeviceToDevice));
  }

  /// A buffer that is neither initialised nor compared.
  template <typename T> T *scratch(int count) {
    void *buffer = nullptr;
    expect(cudaMalloc(&buffer, count * sizeof(T)));
    buffers.push_back(buffer);
    return static_cast<T *>(buffer);
  }

  /// A buffer that starts as zeros and is compared, bit for bit unless it is of floats and has a
  /// tolerance. That is relative to the element, or to the buffer's mean magnitude if that is more.
  template <typename T = float> T *output(int count, double tolerance = 0) {
    static_assert(std::is_integral_v<T> || std::is_same_v<T, float>);
    T *buffer = scratch<T>(count);
    outputs.push_back({buffer, count * sizeof(T), sizeof(T), std::is_same_v<T, float>, tolerance});
    return buffer;
  }

  /// For a tuned kernel, `after` is its reference, which is neither timed nor profiled.
  void run(const Launch &before, const Launch &after) {
    if (options.command == "profile") {
      profile(before, after);
      return;
    }
    check(before, after);
    if (options.command == "time")
      time(before, after);
  }

private:
  struct Output {
    void *buffer;
    size_t bytes;
    size_t width;
    bool is_float;
    double tolerance;
  };
  using Bytes = std::vector<unsigned char>;

  [[noreturn]] void fail(const std::string &message) const {
    fprintf(stderr, "%s: %s\n", pair.name, message.c_str());
    exit(1);
  }
  void expect(cudaError_t status) const {
    if (status != cudaSuccess)
      fail(std::string("CUDA error: ") + cudaGetErrorString(status));
  }
  bool is_tuned() const { return strcmp(pair.kind, "tuned") == 0; }

  void clear_outputs() const {
    for (const Output &output : outputs)
      expect(cudaMemset(output.buffer, 0, output.bytes));
  }
  void repeat(const Launch &launch, int count) const {
    for (int i = 0; i < count; i++)
      launch();
    expect(cudaGetLastError());
  }

  std::vector<Bytes> results_of(const Launch &launch) const {
    clear_outputs();
    repeat(launch, 1);
    expect(cudaDeviceSynchronize());
    std::vector<Bytes> results;
    for (const Output &output : outputs) {
      Bytes &bytes = results.emplace_back(output.bytes);
      expect(cudaMemcpy(bytes.data(), output.buffer, output.bytes, cudaMemcpyDeviceToHost));
    }
    return results;
  }

  static double float_at(const Bytes &bytes, size_t index) {
    float value;
    memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return value;
  }

  void compare_floats(const std::string &label, const Bytes &first, const Bytes &second,
                      double tolerance) const {
    size_t count = first.size() / sizeof(float);
    double mean = 0;
    for (size_t i = 0; i < count; i++)
      mean += std::abs(float_at(first, i)) / static_cast<double>(count);
    for (size_t i = 0; i < count; i++) {
      double a = float_at(first, i), b = float_at(second, i);
      if (std::isfinite(a) && std::abs(a - b) <= tolerance * std::max(std::abs(a), mean))
        continue;
      char text[128];
      snprintf(text, sizeof text, ": element %zu is %.9g and then %.9g, with a tolerance of %g", i,
               a, b, tolerance);
      fail(label + text);
    }
  }

  void check(const Launch &before, const Launch &after) const {
    if (outputs.empty())
      fail("there is no output to compare");
    std::vector<Bytes> first = results_of(before), second = results_of(after);
    for (size_t i = 0; i < outputs.size(); i++) {
      std::string label = "output " + std::to_string(i + 1);
      const Bytes &a = first[i], &b = second[i];
      if (std::all_of(a.begin(), a.end(), [](unsigned char byte) { return byte == 0; }))
        fail(label + " is still all zeros");
      if (outputs[i].is_float)
        compare_floats(label, a, b, outputs[i].tolerance);
      if (outputs[i].tolerance == 0 && a != b) {
        size_t byte = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
        fail(label + ": element " + std::to_string(byte / outputs[i].width) + " differs");
      }
    }
  }

  /// The mean time of a batch's launches. One more goes first, so that the GPU is busy at the
  /// start.
  double nanoseconds(const Launch &launch, int count) const {
    cudaEvent_t start, stop;
    expect(cudaEventCreate(&start));
    expect(cudaEventCreate(&stop));
    repeat(launch, 1);
    expect(cudaEventRecord(start));
    repeat(launch, count);
    expect(cudaEventRecord(stop));
    expect(cudaEventSynchronize(stop));
    float milliseconds = 0;
    expect(cudaEventElapsedTime(&milliseconds, start, stop));
    expect(cudaEventDestroy(start));
    expect(cudaEventDestroy(stop));
    return 1e6 * milliseconds / count;
  }

  static int launches_in(double total_ns, double each_ns, int least, int most) {
    return static_cast<int>(std::clamp<double>(total_ns / std::max(each_ns, 1.0), least, most));
  }

  void time(const Launch &before, const Launch &after) const {
    constexpr int rounds = 5;
    const Launch *versions[] = {&before, &after};
    int count = is_tuned() ? 1 : 2;
    int batch[2];
    std::array<double, rounds> times[2];
    for (int v = 0; v < count; v++) {
      batch[v] = launches_in(8e6, nanoseconds(*versions[v], 3), 3, 4000);
      repeat(*versions[v], batch[v]);
    }
    for (int round = 0; round < rounds; round++)
      for (int v = 0; v < count; v++)
        times[v][round] = nanoseconds(*versions[v], batch[v]);
    for (int v = 0; v < count; v++)
      std::sort(times[v].begin(), times[v].end());
    printf("%s %s %.0f %.0f\n", pair.name, pair.kind, times[0][rounds / 2],
           times[count - 1][rounds / 2]);
    fflush(stdout);
  }

  /// The counts come from a file, since the profiler reruns a program and expects equal launches.
  void profile(const Launch &before, const Launch &after) const {
    std::ifstream file(options.times);
    std::string name, kind;
    double before_ns = 0, after_ns = 0;
    while (file >> name >> kind >> before_ns >> after_ns) {
      if (name != pair.name)
        continue;
      clear_outputs();
      repeat(before, launches_in(60e6, before_ns, 40, 1000));
      if (!is_tuned())
        repeat(after, launches_in(20e6, after_ns, 40, 1000));
      expect(cudaDeviceSynchronize());
      return;
    }
    fail("cannot read its times from " + options.times);
  }

  const Pair &pair;
  const Options &options;
  unsigned draws = 0;
  std::vector<void *> buffers;
  std::vector<Output> outputs;
};

inline std::vector<Pair> &all_pairs() {
  static std::vector<Pair> pairs;
  return pairs;
}

inline bool add_pair(const Pair &pair) noexcept {
  all_pairs().push_back(pair);
  return true;
}

/// Starts a function that makes buffers through `bench`, and then calls `bench.run`.
#define PAIR(name, kind)                                                                           \
  static void name##_body(Bench &bench);                                                           \
  static const bool name##_added = add_pair({#name, kind, name##_body});                           \
  static void name##_body(Bench &bench)

#define TUNED(name) PAIR(name, "tuned")

inline int usage(const char *program) {
  fprintf(stderr,
          "usage: %s list | check | time | profile --times FILE  [--small] [KIND-or-NAME...]\n",
          program);
  return 2;
}

inline int run_pairs(int argc, char **argv) {
  Options options;
  options.command = argc > 1 ? argv[1] : "";
  std::vector<std::string> wanted;
  for (int i = 2; i < argc; i++) {
    std::string word = argv[i];
    if (word == "--small")
      options.small = true;
    else if (word == "--times" && i + 1 < argc)
      options.times = argv[++i];
    else
      wanted.push_back(word);
  }
  const std::string &command = options.command;
  bool can_profile = command == "profile" && !options.times.empty();
  if (command != "list" && command != "check" && command != "time" && !can_profile)
    return usage(argv[0]);

  auto matches = [](const Pair &pair, const std::string &word) {
    return word == pair.name || word == pair.kind;
  };
  const std::vector<Pair> &pairs = all_pairs();
  for (const std::string &word : wanted) {
    if (std::none_of(pairs.begin(), pairs.end(), [&](const Pair &p) { return matches(p, word); })) {
      fprintf(stderr, "no pair has the name or kind '%s'\n", word.c_str());
      return usage(argv[0]);
    }
  }
  for (const Pair &pair : pairs) {
    auto chooses = [&](const std::string &word) { return matches(pair, word); };
    if (!wanted.empty() && std::none_of(wanted.begin(), wanted.end(), chooses))
      continue;
    if (command == "list") {
      printf("%s %s\n", pair.name, pair.kind);
      continue;
    }
    Bench bench(pair, options);
    pair.body(bench);
  }
  return 0;
}

#endif
