#include "hardware/sampler.h"

#include "backend/driver.h"
#include "cupti/activity.h"
#include "cupti/callbacks.h"
#include "cupti/pauses.h"
#include "hardware/claim.h"
#include "hardware/counters.h"
#include "hardware/functions.h"
#include "hardware/gate.h"
#include "hardware/notices.h"
#include "profile/further.h"
#include <cupti_pcsampling.h>
#include <pthread.h>
#include <stdlib.h>

#define SAMPLING_FUNCTIONS(X)                                                                      \
  X(cuptiPCSamplingEnable)                                                                         \
  X(cuptiPCSamplingStart)                                                                          \
  X(cuptiPCSamplingStop)                                                                           \
  X(cuptiPCSamplingDisable)                                                                        \
  X(cuptiPCSamplingGetNumStallReasons)                                                             \
  X(cuptiPCSamplingGetStallReasons)                                                                \
  X(cuptiPCSamplingSetConfigurationAttribute)                                                      \
  X(cuptiPCSamplingGetData)

// Declares the parameters of cuptiPCSamplingCALL.
#define PARAMETERS(variable, call, ...)                                                            \
  CUpti_PCSampling##call##Params variable = {.size = CUpti_PCSampling##call##ParamsSize,           \
                                             __VA_ARGS__}
#define ATTRIBUTE(name, member, ...)                                                               \
  {                                                                                                \
    .attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_##name, .attributeData.member = {   \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

// Each reason comes twice: for all samples, and for those in which no warp issued.
#define REASON_PREFIX "smsp__pcsamp_warps_issue_stalled_"
#define SECOND_SUFFIX "_not_issued"

enum { MOST_REASONS = 128, FETCHED_INSTRUCTIONS = 1024, DECODING_PERIOD_MS = 20 };
// What does not fit when the sampling ends is lost.
enum { LAST_INSTRUCTIONS = 16384 };
// It fills at a steady rate, in about half a second, and once it is full the sampling is over.
enum { HARDWARE_BUFFER_BYTES = 8 << 20, LARGEST_HARDWARE_BUFFER_BYTES = 512 << 20 };

// CUPTI may write to `last` until the context is gone.
struct sampled {
  struct sampled *next;
  CUcontext context;
  uint64_t id;
  bool is_starting;
  bool is_running;
  bool has_answered;
  size_t reason_count;
  uint32_t indices[MOST_REASONS];
  const char *reasons[MOST_REASONS];
  CUpti_PCSamplingData fetched;
  CUpti_PCSamplingData last;
};

static struct {
  SAMPLING_FUNCTIONS(FUNCTION_MEMBER)
} api;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sampled *contexts;
static _Atomic bool has_ever_started;
// Stands for each reason of the second kind.
static const char unissued[] = SECOND_SUFFIX;

static bool make_buffer(CUpti_PCSamplingData *data, size_t instructions, size_t reasons) {
  CUpti_PCSamplingPCData *records =
      calloc(instructions, sizeof *records + reasons * sizeof *records->stallReason);
  *data = (CUpti_PCSamplingData){
      .size = sizeof *data, .collectNumPcs = instructions, .pPcData = records};
  for (size_t i = 0; records && i < instructions; i++) {
    records[i].size = sizeof *records;
    records[i].stallReason = (CUpti_PCSamplingStallReason *)(records + instructions) + i * reasons;
  }
  return records;
}

static CUptiResult choose_reasons(struct sampled *sampled) {
  size_t count = 0;
  PARAMETERS(number, GetNumStallReasons, .ctx = sampled->context, .numStallReasons = &count);
  CUptiResult error = api.cuptiPCSamplingGetNumStallReasons(&number);
  if (error || count > MOST_REASONS)
    return error ? error : CUPTI_ERROR_NOT_SUPPORTED;
  char text[MOST_REASONS][CUPTI_STALL_REASON_STRING_SIZE] = {0};
  char *names[MOST_REASONS];
  uint32_t indices[MOST_REASONS];
  for (size_t i = 0; i < count; i++)
    names[i] = text[i];
  PARAMETERS(all, GetStallReasons, .ctx = sampled->context, .numStallReasons = count,
             .stallReasonIndex = indices, .stallReasons = names);
  error = api.cuptiPCSamplingGetStallReasons(&all);
  for (size_t i = 0; !error && i < count; i++) {
    if (strstr(names[i], REASON_PREFIX) != names[i])
      continue;
    const char *reason = strstr(names[i], SECOND_SUFFIX)
                             ? unissued
                             : functions_lasting_name(names[i] + strlen(REASON_PREFIX));
    sampled->indices[sampled->reason_count] = indices[i];
    sampled->reasons[sampled->reason_count] = reason;
    sampled->reason_count += reason != NULL;
  }
  return error;
}

static CUptiResult configure(struct sampled *sampled, uint32_t period_log2) {
  CUptiResult error = choose_reasons(sampled);
  if (error)
    return error;
  if (!make_buffer(&sampled->fetched, FETCHED_INSTRUCTIONS, sampled->reason_count) ||
      !make_buffer(&sampled->last, LAST_INSTRUCTIONS, sampled->reason_count))
    return CUPTI_ERROR_OUT_OF_MEMORY;
  size_t bytes = (size_t)HARDWARE_BUFFER_BYTES << (LONGEST_SAMPLING_PERIOD - period_log2);
  CUpti_PCSamplingConfigurationInfo attributes[] = {
      ATTRIBUTE(SAMPLING_DATA_BUFFER, samplingDataBufferData, &sampled->last),
      ATTRIBUTE(STALL_REASON, stallReasonData, sampled->reason_count, sampled->indices),
      ATTRIBUTE(COLLECTION_MODE, collectionModeData, CUPTI_PC_SAMPLING_COLLECTION_MODE_CONTINUOUS),
      ATTRIBUTE(ENABLE_START_STOP_CONTROL, enableStartStopControlData, true),
      ATTRIBUTE(SAMPLING_PERIOD, samplingPeriodData, period_log2),
      ATTRIBUTE(HARDWARE_BUFFER_SIZE, hardwareBufferSizeData,
                bytes < LARGEST_HARDWARE_BUFFER_BYTES ? bytes : LARGEST_HARDWARE_BUFFER_BYTES),
      ATTRIBUTE(WORKER_THREAD_PERIODIC_SLEEP_SPAN, workerThreadPeriodicSleepSpanData,
                DECODING_PERIOD_MS)};
  PARAMETERS(all, ConfigurationInfo, .ctx = sampled->context,
             .numAttributes = sizeof attributes / sizeof *attributes,
             .pPCSamplingConfigurationInfo = attributes);
  return api.cuptiPCSamplingSetConfigurationAttribute(&all);
}

static void disable(struct sampled *sampled) {
  PARAMETERS(call, Disable, .ctx = sampled->context);
  api.cuptiPCSamplingDisable(&call);
}

// Afterwards CUPTI accepts a request for calls, but records none. Starting it again from within one
// of its callbacks would crash the program.
static void recover_from_shutdown(void) {
  if (callbacks_is_within()) {
    activity_give_up();
    notice(NOTICE_SHUTDOWN, "CUPTI shut down when it was refused the counters, so later launches "
                            "and the timeline are missing; run with --no-samples to get them");
    return;
  }
  callbacks_resume();
  activity_resume();
  notice(NOTICE_NO_TIMELINE, "CUPTI had to start again when it was refused the counters, so there "
                             "is no timeline; run with --no-samples to get one");
}

// Another tool may take the counters after the claim has found them free.
static CUptiResult switch_on(struct sampled *sampled, uint32_t period_log2, bool *is_fatal) {
  PARAMETERS(call, Enable, .ctx = sampled->context);
  CUptiResult error = api.cuptiPCSamplingEnable(&call);
  *is_fatal = error == CUPTI_ERROR_HARDWARE_BUSY || error == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
  if (error)
    return error;
  error = configure(sampled, period_log2);
  if (!error) {
    // Left to itself, CUPTI would start inside the next launch, which the program may be timing.
    PARAMETERS(start, Start, .ctx = sampled->context);
    error = api.cuptiPCSamplingStart(&start);
    *is_fatal = error;
  }
  if (error)
    disable(sampled);
  return error;
}

static bool claim_and_switch_on(struct sampled *sampled, uint32_t period_log2) {
  struct claim claim;
  if (!claim_begin(&claim, sampled->context))
    return false;
  bool is_fatal = false;
  CUptiResult error = switch_on(sampled, period_log2, &is_fatal);
  claim_end(&claim);
  if (error)
    notice_refusal(error);
  else
    pauses_end_for_good(); // CUPTI would refuse to go on after one.
  if (is_fatal)
    recover_from_shutdown();
  return !error;
}

static bool enable(struct sampled *sampled, uint32_t period_log2, bool is_in_use) {
#define SLOT(name) FUNCTION_SLOT(api, name)
  const struct function_slot slots[] = {SAMPLING_FUNCTIONS(SLOT)};
  if (!counters_fill_table(slots, sizeof slots / sizeof *slots) || !counters_api())
    return false;
  if (is_in_use && !gate_close()) {
    notice(NOTICE_LOSS, "sampling can't start while another thread waits inside a launch, so a "
                        "context has no stall samples");
    return false;
  }
  bool has_started = claim_and_switch_on(sampled, period_log2);
  if (is_in_use)
    gate_open();
  return has_started;
}

static const char *reason_of(const struct sampled *sampled, uint32_t index) {
  for (size_t i = 0; i < sampled->reason_count; i++)
    if (sampled->indices[i] == index)
      return sampled->reasons[i];
  return NULL;
}

static void take(const struct sampled *sampled, const CUpti_PCSamplingData *data) {
  if (data->droppedSamples > data->totalSamples / 10)
    notice(NOTICE_LOSS, "the GPU dropped some stall samples, so lines may have too few");
  for (size_t i = 0; i < data->totalNumPcs && i < data->collectNumPcs; i++) {
    const CUpti_PCSamplingPCData *record = &data->pPcData[i];
    struct function *function = function_find((uint32_t)record->cubinCrc, record->functionName);
    for (size_t j = 0; function && j < record->stallReasonCount; j++) {
      const char *reason = reason_of(sampled, record->stallReason[j].pcSamplingStallReasonIndex);
      if (reason == unissued)
        function_add_unissued(function, record->stallReason[j].samples);
      else if (reason)
        function_add(function, reason, record->pcOffset, record->stallReason[j].samples);
    }
  }
}

static void notice_loss(void) {
  notice(NOTICE_LOSS,
         "CUPTI could not keep up with the stall samples, so later launches may have none");
}

static void fetch(struct sampled *sampled) {
  CUpti_PCSamplingData *data = &sampled->fetched;
  PARAMETERS(call, GetData, .ctx = sampled->context, .pcSamplingData = data);
  CUptiResult error = CUPTI_SUCCESS;
  do {
    data->totalNumPcs = data->remainingNumPcs = 0;
    error = api.cuptiPCSamplingGetData(&call);
    if (!error)
      take(sampled, data);
  } while (!error && data->totalNumPcs && data->remainingNumPcs);
  if (error == CUPTI_ERROR_OUT_OF_MEMORY)
    notice_loss();
  else if (error && !sampled->has_answered)
    notice_refusal(error);
  sampled->has_answered |= !error;
}

static void take_last(struct sampled *sampled) {
  sampled->is_running = false;
  take(sampled, &sampled->last);
  if (sampled->last.remainingNumPcs || sampled->last.hardwareBufferFull)
    notice_loss();
}

// A context that a call without hooks has destroyed has left its last samples behind.
static bool is_running(struct sampled *sampled) {
  if (sampled->is_running && driver_context_id(sampled->context) != sampled->id)
    take_last(sampled);
  return sampled->is_running;
}

// Returns null if the context has been tried before. Call with the lock.
static struct sampled *add_context(CUcontext context, uint64_t id) {
  for (struct sampled **link = &contexts; *link;) {
    struct sampled *known = *link;
    if (known->id == id)
      return NULL;
    if (known->is_starting || is_running(known) || driver_context_id(known->context) == known->id) {
      link = &known->next;
      continue;
    }
    *link = known->next;
    free(known->fetched.pPcData);
    free(known->last.pPcData);
    free(known);
  }
  struct sampled *sampled = calloc(1, sizeof *sampled);
  if (sampled) {
    *sampled =
        (struct sampled){.next = contexts, .context = context, .id = id, .is_starting = true};
    contexts = sampled;
  }
  return sampled;
}

bool sampler_has_tried(uint64_t context_id) {
  pthread_mutex_lock(&lock);
  const struct sampled *known = contexts;
  while (known && known->id != context_id)
    known = known->next;
  pthread_mutex_unlock(&lock);
  return known;
}

// Starting calls the dynamic loader, so it is done without the lock.
bool sampler_start(CUcontext context, uint32_t period_log2, bool is_in_use) {
  uint64_t id = driver_context_id(context);
  pthread_mutex_lock(&lock);
  struct sampled *sampled = id ? add_context(context, id) : NULL;
  pthread_mutex_unlock(&lock);
  if (!sampled)
    return false;
  bool has_started = enable(sampled, period_log2, is_in_use);
  pthread_mutex_lock(&lock);
  sampled->is_running = has_started;
  has_ever_started |= has_started;
  sampled->is_starting = false;
  pthread_mutex_unlock(&lock);
  return true;
}

void sampler_fetch(void) {
  pthread_mutex_lock(&lock);
  for (struct sampled *sampled = contexts; sampled; sampled = sampled->next)
    if (is_running(sampled))
      fetch(sampled);
  pthread_mutex_unlock(&lock);
}

bool sampler_has_started(void) {
  return has_ever_started;
}

void sampler_await_work(void) {
  pthread_mutex_lock(&lock);
  for (struct sampled *sampled = contexts; sampled; sampled = sampled->next) {
    if (!is_running(sampled))
      continue;
    fetch(sampled); // The wait may never end.
    driver.cuCtxSetCurrent(sampled->context);
    driver.cuCtxSynchronize();
  }
  pthread_mutex_unlock(&lock);
}

void sampler_stop(CUcontext context) {
  pthread_mutex_lock(&lock);
  for (struct sampled *sampled = contexts; sampled; sampled = sampled->next) {
    if ((context && sampled->context != context) || !is_running(sampled))
      continue;
    if (!context)
      driver.cuCtxSetCurrent(sampled->context);
    PARAMETERS(stop, Stop, .ctx = sampled->context);
    api.cuptiPCSamplingStop(&stop);
    fetch(sampled);
    disable(sampled);
    take_last(sampled);
  }
  pthread_mutex_unlock(&lock);
}
