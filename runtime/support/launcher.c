#include "support/launcher.h"

#include "profile/format.h"
#include "support/hash.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

// Slurm numbers a batch script and an interactive shell as steps from here up.
#define FIRST_SPECIAL_STEP 0xfffffff0L

enum { MOST_JOB_VARIABLES = 3 };

// Slurm comes after all of these: under an mpirun inside an allocation, its variables describe the
// batch script or mpirun's daemons.
static const struct mpi_variables {
  const char *rank;
  const char *ranks;
  const char *job[MOST_JOB_VARIABLES];
} mpis[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     // The first is random. The others come from mpirun's host and pid, which can repeat.
     {"OMPI_MCA_orte_precondition_transports", "OMPI_MCA_ess_base_jobid", "PMIX_NAMESPACE"}},
    {"PMI_RANK", "PMI_SIZE", {"PMI_JOBID", "PMI_KVSNAME", "PALS_APID"}},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", {"MPIRUN_ID"}},
    {"PMIX_RANK", NULL, {"PMIX_NAMESPACE"}},
};

// Negative unless the variable holds a whole number.
static long number_in(const char *variable) {
  const char *value = variable ? getenv(variable) : NULL;
  size_t digits = value ? strspn(value, "0123456789") : 0;
  return digits && digits <= 10 && digits == strlen(value) ? strtol(value, NULL, 10) : -1;
}

static struct launcher find_slurm(void) {
  long job = number_in("SLURM_JOB_ID");
  long step = number_in(getenv("SLURM_STEP_ID") ? "SLURM_STEP_ID" : "SLURM_STEPID");
  struct launcher slurm = {.rank = number_in("SLURM_PROCID")};
  bool is_script = !slurm.rank && job >= 0 && step < 0;
  if (slurm.rank < 0 || is_script || step >= FIRST_SPECIAL_STEP || getenv("SLURM_PTY_PORT"))
    return (struct launcher){.rank = -1};
  slurm.ranks = number_in(getenv("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS");
  long restarts = number_in("SLURM_RESTART_COUNT");
  if (job >= 0 && step >= 0 && restarts > 0)
    snprintf(slurm.job, sizeof slurm.job, "%ld.%ld-%ld", job, step, restarts);
  else if (job >= 0 && step >= 0)
    snprintf(slurm.job, sizeof slurm.job, "%ld.%ld", job, step);
  return slurm;
}

static struct launcher read_mpi(const struct mpi_variables *mpi) {
  struct launcher found = {.rank = number_in(mpi->rank), .ranks = number_in(mpi->ranks)};
  uint64_t hash = EMPTY_HASH;
  for (size_t i = 0; i < MOST_JOB_VARIABLES && mpi->job[i]; i++) {
    const char *value = getenv(mpi->job[i]);
    if (value)
      hash = hash_bytes(hash, value, strlen(value) + 1);
  }
  if (hash != EMPTY_HASH)
    snprintf(found.job, sizeof found.job, "%08" PRIx32, (uint32_t)(hash ^ hash >> 32));
  return found;
}

struct launcher find_launcher(void) {
  struct launcher slurm = find_slurm();
  struct launcher found = {.rank = -1};
  for (size_t i = 0; found.rank < 0 && i < sizeof mpis / sizeof *mpis; i++)
    found = read_mpi(&mpis[i]);
  // srun speaks PMIx too, which does not give the number of ranks.
  if (found.rank < 0 || (found.ranks < 0 && found.rank == slurm.rank))
    found = slurm;
  if (found.ranks <= found.rank || found.rank < 0)
    found.ranks = 0;
  if (!has_other_ranks(&found))
    *found.job = '\0';
  return found;
}

// For each variable whose name starts with `old_prefix` and then WARPTALLY.
static void copy_settings(const char *old_prefix, const char *new_prefix, bool replaces) {
  size_t skipped = strlen(old_prefix);
  for (size_t i = 0; environ && environ[i]; i++) {
    const char *entry = environ[i];
    const char *equals = strchr(entry, '=');
    if (!equals || strncmp(entry, old_prefix, skipped) != 0 ||
        strncmp(entry + skipped, "WARPTALLY", strlen("WARPTALLY")) != 0)
      continue;
    char name[128];
    snprintf(name, sizeof name, "%s%.*s", new_prefix, (int)(equals - entry - skipped),
             entry + skipped);
    setenv(name, equals + 1, replaces);
  }
}

void send_settings_to_ranks(void) {
  copy_settings("", "OMPI_", true);
}

void receive_settings_as_rank(void) {
  if (getenv("OMPI_COMM_WORLD_RANK") && !getenv(PROFILE_RUN_VARIABLE))
    copy_settings("OMPI_", "", false);
}

void name_run(const struct launcher *launcher, char run[ID_BYTES]) {
  if (*launcher->job) {
    memcpy(run, launcher->job, ID_BYTES);
    return;
  }
  uint64_t id = 0;
  if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
    id = (uint64_t)time(NULL) << 32 | (uint64_t)getpid();
  snprintf(run, ID_BYTES, "%016" PRIx64, id);
}
