// Runs each form of each PTX instruction on many inputs, and prints its spelling with a hash of the
// results or, for an approximation, whether they are within its bound.
// Given the start of a spelling, it prints every input and output of the forms that match.
#include "check.cuh"
#include "instructions_bounds.cuh"
#include "instructions_exact.cuh"

#include <cinttypes>
#include <map>
#include <string>
#include <utility>

constexpr int exact_count = std::size(exact_families);
constexpr int family_count = exact_count + std::size(approximations);

constexpr Family family_at(int row) {
  return row < exact_count ? exact_families[row] : approximations[row - exact_count].family;
}

// The thread's own 16 bytes in each state space.
struct Addresses {
  size_t global, shared, local, constant;
  void *generic;
};

__device__ uint4 global_room[cases_per_form];
__constant__ uint4 constants[2] = {{1, 2, 0x89abcdef, 0x81234567}, {3, 4, 0x76543210, 0x7edcba98}};

template <int Row, int Index> __device__ void run_form(Case *tried, const Addresses &at) {
#ifdef __CUDA_ARCH__
  static constexpr Code code = code_of(family_at(Row), Index);
  asm volatile((code)::"l"(__cvta_generic_to_global(tried)), "l"(at.global), "l"(at.shared),
               "l"(at.local), "l"(at.constant), "l"(at.generic)
               : "memory");
#endif
}

template <int Row, int... Indices>
__device__ void run_forms(Case *cases, std::integer_sequence<int, Indices...> /*all*/) {
  __shared__ uint4 shared_room[block_threads];
  uint4 local_room;
  unsigned thread = blockIdx.x * block_threads + threadIdx.x;
  uint4 *global = &global_room[thread];
  uint4 *shared = &shared_room[threadIdx.x];
  Addresses at = {__cvta_generic_to_global(global), __cvta_generic_to_shared(shared),
                  __cvta_generic_to_local(&local_room),
                  __cvta_generic_to_constant(&constants[thread % 2]), thread % 2 ? shared : global};
  (run_form<Row, Indices>(&cases[Indices * cases_per_form + thread], at), ...);
}

// ptxas insists on one kernel, even where no machine code is wanted.
extern "C" __global__ void never_launched() {}

template <int Row> __global__ void run_family(Case *cases) {
  run_forms<Row>(cases, std::make_integer_sequence<int, forms_in(family_at(Row).pattern)>());
}

// Runs a library function as two forms: for float, and for double.
template <typename Function> __global__ void run_function(Case *cases) {
  Case &single = cases[blockIdx.x * block_threads + threadIdx.x];
  Case &twice = (&single)[cases_per_form];
  single.outputs[0] = __float_as_uint(
      Function()(__uint_as_float(single.inputs[0]), __uint_as_float(single.inputs[1])));
  twice.outputs[0] = __double_as_longlong(
      Function()(__longlong_as_double(twice.inputs[0]), __longlong_as_double(twice.inputs[1])));
}

namespace {

// The forms that one kernel runs. They have a bound each, or none has.
struct Batch {
  void (*kernel)(Case *);
  std::vector<Form> forms;
  std::vector<Bound> bounds;
};

template <int... Rows> std::vector<Batch> batches_of(std::integer_sequence<int, Rows...> /*all*/) {
  std::vector<Batch> batches;
  for (auto *kernel : {run_family<Rows>...}) {
    int row = batches.size();
    Batch &batch = batches.emplace_back(Batch{kernel});
    for (int i = 0; i < forms_in(family_at(row).pattern); i++)
      batch.forms.push_back(form_of(family_at(row), i));
    if (row >= exact_count)
      batch.bounds.assign(batch.forms.size(), approximations[row - exact_count].bound);
  }
  return batches;
}

#define DEFINE_CALLER(name, arguments, ...)                                                        \
  struct Call_##name {                                                                             \
    template <typename T> __device__ T operator()(T a, [[maybe_unused]] T b) {                     \
      return name arguments;                                                                       \
    }                                                                                              \
  };
LIBRARY_FUNCTIONS(DEFINE_CALLER)

std::vector<Batch> all_batches() {
  std::vector<Batch> batches = batches_of(std::make_integer_sequence<int, family_count>());
#define ADD_BATCH(name, arguments, float_ulps, double_ulps, applies)                               \
  {                                                                                                \
    Family family = {"libdevice." #name ".f(32|64)", strchr(#arguments, 'b') ? "T=TT" : "T=T"};    \
    auto truth = OF(name##l arguments);                                                            \
    batches.push_back({run_function<Call_##name>,                                                  \
                       {form_of(family, 0), form_of(family, 1)},                                   \
                       {{truth, {float_ulps}, applies}, {truth, {double_ulps}, applies}}});        \
  }
  LIBRARY_FUNCTIONS(ADD_BATCH)
  return batches;
}

// Forms with the same types of input share their cases, which take a while to make.
const std::vector<Case> &cases_of(const Form &form) {
  static std::map<std::vector<int>, std::vector<Case>> made;
  std::vector<int> key;
  for (const Type &type : form.inputs)
    key.insert(key.end(), {type.bits, static_cast<int>(type.values), type.fraction, type.elements});
  std::vector<Case> &cases = made[key];
  if (cases.empty())
    cases = make_cases(form);
  return cases;
}

void run(const Batch &batch, std::vector<Case> &cases) {
  cases.clear();
  for (const Form &form : batch.forms)
    cases.insert(cases.end(), cases_of(form).begin(), cases_of(form).end());
  size_t bytes = cases.size() * sizeof(Case);
  Case *on_device = nullptr;
  OK(cudaMalloc(&on_device, bytes));
  OK(cudaMemcpy(on_device, cases.data(), bytes, cudaMemcpyHostToDevice));
  batch.kernel<<<cases_per_form / block_threads, block_threads>>>(on_device);
  OK(cudaGetLastError());
  OK(cudaMemcpy(cases.data(), on_device, bytes, cudaMemcpyDeviceToHost));
  OK(cudaFree(on_device));
}

void print_summary(const Form &form, const Bound *bound, const Case *cases) {
  uint64_t hash = 0;
  int strays = 0;
  for (const Case *tried = cases; tried < cases + cases_per_form; tried++) {
    strays += bound && !is_within(*bound, form, *tried);
    for (uint64_t output : tried->outputs)
      hash = Random{hash ^ output}.next();
  }
  if (!bound)
    printf("%s\t%08" PRIx64 "\n", form.spelling.bytes, hash >> 32);
  else if (strays == 0)
    printf("%s\tok\n", form.spelling.bytes);
  else
    printf("%s\t%d out of bounds\n", form.spelling.bytes, strays);
}

void print_operands(const Type *types, const uint64_t *values, int count) {
  putchar('\t');
  for (int i = 0; i < count; i++)
    printf("%s%0*" PRIx64, i ? " " : "", types[i].bits / 4, values[i]);
}

void print_cases(const Form &form, const Bound *bound, const Case *cases) {
  for (const Case *tried = cases; tried < cases + cases_per_form; tried++) {
    fputs(form.spelling.bytes, stdout);
    print_operands(form.inputs, tried->inputs, form.input_count);
    print_operands(form.outputs, tried->outputs, form.output_count);
    puts(bound && !is_within(*bound, form, *tried) ? "\tout of bounds" : "");
  }
}

} // namespace

int main(int argc, char **argv) {
  const char *start = argc > 1 ? argv[1] : "";
  auto is_wanted = [&](const Form &form) {
    return strncmp(form.spelling.bytes, start, strlen(start)) == 0;
  };
  auto *print = argc > 1 ? print_cases : print_summary;
  std::vector<Case> cases;
  for (const Batch &batch : all_batches()) {
    if (std::none_of(batch.forms.begin(), batch.forms.end(), is_wanted))
      continue;
    run(batch, cases);
    for (size_t i = 0; i < batch.forms.size(); i++)
      if (is_wanted(batch.forms[i]))
        print(batch.forms[i], batch.bounds.empty() ? nullptr : &batch.bounds[i],
              &cases[i * cases_per_form]);
  }
}
