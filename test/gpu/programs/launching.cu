// Ways to launch. The argument picks one, and each prints its results. Every thread has its own
// default stream.
#include "launching_calls.cuh"
#include "launching_changes.cuh"
#include "launching_graphs.cuh"

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)();
  } ways[] = {{"thrice", [] { captured(3); }},
              {"often", [] { captured(511); }},
              {"extended", extended},
              {"cooperative", cooperative},
              {"filling", filling},
              {"clusters", clusters},
              {"overlapping", overlapping},
              {"unhooked", unhooked},
              {"crowd", crowd},
              {"streams", streams},
              {"by-hand", by_hand},
              {"in-order", in_order},
              {"beside-capture", beside_capture},
              {"across-reset", across_reset},
              {"for-device", for_device},
              {"allocating", allocating},
              {"conditional", conditional},
              {"slow-capture", slow_capture},
              {"setters", setters},
              {"updates", updates},
              {"in-child", in_child},
              {"unseen", unseen},
              {"finalized", finalized},
              {"user-objects", user_objects}};
  for (const auto &way : ways) {
    if (argc == 2 && !strcmp(argv[1], way.name)) {
      way.run();
      return 0;
    }
  }
  return 98;
}
