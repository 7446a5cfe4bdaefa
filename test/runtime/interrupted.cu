// With a CUDA that does nothing, a signal mostly finds the program inside the runtime.
// RUN: rm -rf %t && mkdir %t && cd %t && %fake_cc %s -o program
// RUN: ends() { %status $2 %fake WARPTALLY_OUTPUT=p timeout -s KILL 60 ./program $1 >/dev/null \
// RUN:   && tail -n 1 p | grep "$3" && warptally report --format csv p | awk -F, '$1 $2 $8 $9 == "kernelfirst11"' | grep -q .; }
// RUN: for i in $(seq 5); do ends default 142 '"signal":14' && ends exit 7 '"status":7' \
// RUN:   && ends _exit 7 '"status":7' || exit 1; done

// The runtime's threads do not keep a process alive that has no other.
// RUN: ends pthread_exit 0 '"status":0'

// A thread is not cancelled inside the runtime, whose lock it would keep.
// RUN: ends cancel 0 '"status":0'

// The runtime opens no stream, which another thread's fflush(NULL) would write to.
// RUN: ends streams 0 '"status":0'

#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>
#include <string>
#include <thread>
#include <unistd.h>

extern "C" __global__ void first(float *out) {
  *out = 1;
}

extern "C" __global__ void again(float *out) {
  *out = 2;
}

static int launch_while_cancelled() {
  std::thread([] {
    pthread_cancel(pthread_self());
    first<<<1, 32>>>(nullptr);
    pthread_testcancel();
    abort();
  }).join();
  again<<<1, 32>>>(nullptr);
  return 0;
}

static bool launch_opens_stream() {
  auto *newest = static_cast<void *volatile *>(dlsym(RTLD_DEFAULT, "_IO_list_all"));
  const void *before = *newest;
  first<<<1, 32>>>(nullptr);
  return *newest != before;
}

int main(int /*argc*/, char **argv) {
  const std::string way = argv[1];
  if (way == "cancel")
    return launch_while_cancelled();
  if (way == "streams")
    return launch_opens_stream();
  first<<<1, 32>>>(nullptr);
  if (way == "pthread_exit")
    pthread_exit(nullptr);
  if (way == "exit")
    signal(SIGALRM, [](int) { exit(7); });
  if (way == "_exit")
    signal(SIGALRM, [](int) { _exit(7); });
  ualarm(5000, 0);
  for (;;)
    again<<<1, 32>>>(nullptr);
}
