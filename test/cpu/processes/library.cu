// A runtime that comes with a library that Python opens.
// RUN: rm -rf %t && mkdir %t && cd %t && %cpu_cc -shared -fPIC %s -o code.so
// RUN: python3 -c 'import sys; print(sys.executable)' >python
// RUN: ends() { %status $1 warptally run --quiet -o p -- "$(<python)" -c \
// RUN:   "import ctypes, os, signal; code = ctypes.CDLL('./code.so'); code.launch(); $3" \
// RUN:   && tail -n 1 p | grep "$2" && %report p | grep '^step  *1  *1 '; }
// RUN: ends 7 '"status":7,"immediate"' 'os._exit(7)'
// RUN: ends 0 '"exec"' 'os.execvp("true", ["true"])'
// RUN: ends 143 '"signal":15' 'signal.raise_signal(signal.SIGTERM)'
// RUN: ends 0 '"status":0' 'assert code.has_default_action()'

// Python turns Ctrl-C into an exception, and dies of the signal after it has cleaned up.
// RUN: env --default-signal=INT bash -c "$(declare -f ends); ends 130 '\"signal\":2' 'signal.raise_signal(signal.SIGINT)'" \
// RUN:   | grep KeyboardInterrupt

#include <csignal>

__global__ void step(int *data) {
  data[threadIdx.x] = 1;
}

extern "C" void launch() {
  int *data = nullptr;
  cudaMalloc(&data, 32 * sizeof(int));
  step<<<1, 32>>>(data);
  cudaFree(data);
}

extern "C" int has_default_action() {
  struct sigaction action = {};
  return !sigaction(SIGTERM, nullptr, &action) && action.sa_handler == SIG_DFL;
}
