// The ways of endings.cu that involve signals. Its operand is the signal's number.
#pragma once

inline int chosen_signal() {
  return static_cast<int>(strtol(operand, nullptr, 10));
}

// It arrives wherever the program happens to be.
inline void send_soon() {
  sigevent event = {};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = chosen_signal();
  timer_t timer = {};
  const itimerspec soon = {{0, 0}, {0, 30000000}};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) || timer_settime(timer, 0, &soon, nullptr))
    exit(1);
}

inline void wait_for_endless() {
  float first = 0;
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, endless));
  send_soon();
  endless<<<1, 1>>>(buffer);
  cudaMemcpy(&first, buffer, sizeof first, cudaMemcpyDeviceToHost);
}

// Nearly all of its time is spent in the runtime, the driver and malloc.
inline void storm() {
  again<<<1, 32>>>(buffer);
  send_soon();
  for (;;) {
    again<<<1, 32>>>(buffer);
    void *volatile piece = malloc(100000);
    free(piece);
  }
}

inline void storm_until(void (*handler)(int)) {
  signal(chosen_signal(), handler);
  storm();
}

inline void say_handled(int /*number*/) {
  if (write(STDOUT_FILENO, "handled\n", 8) < 0)
    _exit(1);
}

inline void reraise() {
  signal(chosen_signal(), [](int number) {
    say_handled(number);
    signal(number, SIG_DFL);
    raise(number);
  });
  raise(chosen_signal());
}

inline void one_shot() {
  struct sigaction action = {};
  action.sa_handler = say_handled;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(chosen_signal(), &action, nullptr);
  raise(chosen_signal());
  raise(chosen_signal());
}

inline sigset_t block(int number) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

inline void suspend() {
  sigset_t none;
  sigemptyset(&none);
  block(chosen_signal());
  raise(chosen_signal());
  sigsuspend(&none);
}

inline const char *describe(void (*handler)(int)) {
  if (handler == SIG_DFL || handler == SIG_IGN)
    return handler == SIG_DFL ? "default" : "ignored";
  return handler == say_handled ? "own" : "foreign";
}

inline void show_action(int number) {
  struct sigaction action = {};
  sigaction(number, nullptr, &action);
  printf("%s%s\n", describe(action.sa_handler),
         action.sa_flags & SA_SIGINFO ? " with details" : "");
}

// Survives four signals, and prints what it sees of their actions.
inline void show_actions() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  signal(SIGHUP, SIG_IGN);
  signal(SIGUSR1, say_handled);
  signal(SIGABRT, say_handled);
  const sigset_t awaited = block(SIGTERM);
  work();
  for (int number : {SIGHUP, SIGUSR1, SIGABRT, SIGINT, SIGSEGV})
    show_action(number);
  puts(describe(signal(SIGINT, say_handled)));
  for (int number : {SIGHUP, SIGUSR1, SIGABRT, SIGINT})
    raise(number);
  puts(describe(signal(SIGINT, SIG_DFL)));
  show_action(SIGINT);
  int number = 0;
  kill(getpid(), SIGTERM);
  sigwait(&awaited, &number);
  printf("awaited %d\n", number);
  work(2);
  OK(cudaFree(buffer));
}
