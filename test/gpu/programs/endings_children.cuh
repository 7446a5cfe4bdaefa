// The ways of endings.cu that make further processes. A child that can launches five times.
#pragma once

inline void require_status(pid_t child, int expected) {
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != expected)
    exit(1);
}

// The child has ended before its parent starts CUDA.
inline void fork_before() {
  pid_t child = fork();
  if (!child) {
    work(5);
    _exit(0);
  }
  require_status(child, 0);
  work();
}

inline void spawn_first() {
  std::string way = "steps";
  std::string count = "5";
  char *words[] = {self, way.data(), count.data(), nullptr};
  pid_t child = 0;
  if (posix_spawn(&child, self, nullptr, nullptr, words, environ))
    exit(1);
  require_status(child, 0);
  work();
}

inline void run_through_shell() {
  setenv("SELF", self, 1);
  if (system("\"$SELF\" steps 5")) // NOLINT(bugprone-command-processor)
    exit(1);
}

// The grandchild starts CUDA only after its ancestors have gone.
inline void daemonise() {
  if (fork())
    return;
  setsid();
  if (fork())
    _exit(0);
  usleep(100000);
  work(5);
}

// Children that can't use CUDA end in every way, while another thread is busy in the runtime.
inline void fork_after() {
  std::thread busy([] {
    for (int i = 0; i < 200; i++)
      again<<<1, 32>>>(buffer);
  });
  const struct {
    void (*end)();
    int status;
  } children[] = {{[] { exit(0); }, 0},
                  {[] { _exit(0); }, 0},
                  {[] { raise(SIGTERM); }, SIGTERM},
                  {[] { execlp("true", "true", nullptr); }, 0}};
  for (const auto &each : children) {
    pid_t child = fork();
    if (!child)
      each.end();
    require_status(child, each.status);
  }
  busy.join();
  work(2);
}
