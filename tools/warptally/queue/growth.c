#include "queue/growth.h"

void observe_growth(const struct desk *desk, const struct card *card) {
  if (!card->nvml)
    return;
  struct gpu_process processes[MOST_GPU_PROCESSES];
  const struct tenant *owners[MOST_GPU_PROCESSES];
  size_t count = nvml_list(card->nvml, processes);
  for (size_t i = 0; i < count; i++)
    owners[i] = tenant_of_process(desk, (pid_t)processes[i].pid);
  EACH(tenant, desk->tenants) {
    if (!tenant->job)
      continue;
    uint64_t bytes = 0;
    size_t own = 0;
    for (size_t i = 0; i < count; i++) {
      bytes += owners[i] == tenant ? processes[i].bytes : 0;
      own += owners[i] == tenant;
    }
    if (tenant->card == card)
      tenant_observe(tenant, bytes, own);
    else
      tenant->has_strayed |= own > 0;
  }
}
