// PC sampling, for fake_counters.h.
#include "fake_counters.h"

#include "support/hash.h"
#include <cupti.h>
#include <cupti_pcsampling.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const reasons[] = {"smsp__pcsamp_sample_count",
                                      "smsp__pcsamp_warps_issue_stalled_wait",
                                      "smsp__pcsamp_warps_issue_stalled_wait_not_issued"};
enum { REASONS = sizeof reasons / sizeof *reasons, WAIT = 1, WAIT_NOT_ISSUED = 2 };

struct fake_log fake_sampled, fake_profiled, fake_patched[FAKE_DEVICES];

uint64_t fake_checksum(const char *cubin) {
  return hash_bytes(EMPTY_HASH, cubin, ((const Elf64_Ehdr *)cubin)->e_shoff);
}

CUptiResult fake_switch_on(struct fake_log *log) {
  const struct fake_log *patched = &fake_patched[fake_device];
  if (log != patched && (fake_has("denied") || fake_has("occupied") || fake_has("outrun"))) {
    cuptiActivityRegisterCallbacks(NULL, NULL);
    cuptiFinalize();
    return fake_has("denied") ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES : CUPTI_ERROR_HARDWARE_BUSY;
  }
  if (fake_sampled.is_on + fake_profiled.is_on + patched->is_on > log->is_on)
    return CUPTI_ERROR_INVALID_OPERATION;
  log->is_on = true;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCubinCrc(CUpti_GetCubinCrcParams *pParams) {
  pParams->cubinCrc = fake_checksum(pParams->cubin);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingEnable(CUpti_PCSamplingEnableParams *pParams) {
  fake_switch_sampling();
  if (fake_is_capturing())
    abort(); // CUPTI would invalidate the capture.
  return fake_has("unsampled") ? CUPTI_ERROR_NOT_SUPPORTED : fake_switch_on(&fake_sampled);
}

CUptiResult cuptiPCSamplingStart(CUpti_PCSamplingStartParams *pParams) {
  fake_switch_sampling();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingStop(CUpti_PCSamplingStopParams *pParams) {
  fake_switch_sampling();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingDisable(CUpti_PCSamplingDisableParams *pParams) {
  fake_switch_sampling();
  fake_sampled.is_on = false;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingGetNumStallReasons(CUpti_PCSamplingGetNumStallReasonsParams *pParams) {
  *pParams->numStallReasons = REASONS;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingGetStallReasons(CUpti_PCSamplingGetStallReasonsParams *pParams) {
  for (uint32_t i = 0; i < REASONS; i++) {
    pParams->stallReasonIndex[i] = i;
    snprintf(pParams->stallReasons[i], CUPTI_STALL_REASON_STRING_SIZE, "%s", reasons[i]);
  }
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiPCSamplingSetConfigurationAttribute(CUpti_PCSamplingConfigurationInfoParams *pParams) {
  return CUPTI_SUCCESS;
}

// One launch at a time.
CUptiResult cuptiPCSamplingGetData(CUpti_PCSamplingGetDataParams *pParams) {
  CUpti_PCSamplingData *data = pParams->pcSamplingData;
  if (fake_sampled.taken == fake_sampled.count)
    return CUPTI_SUCCESS;
  const struct fake_run *run = &fake_sampled.runs[fake_sampled.taken++];
  data->totalNumPcs = FAKE_INSTRUCTIONS;
  data->remainingNumPcs = (fake_sampled.count - fake_sampled.taken) * FAKE_INSTRUCTIONS;
  for (size_t i = 0; i < FAKE_INSTRUCTIONS; i++) {
    CUpti_PCSamplingPCData *record = &data->pPcData[i];
    record->cubinCrc = run->checksum;
    record->functionName = (char *)run->symbol;
    record->pcOffset = i * FAKE_INSTRUCTION_BYTES;
    record->stallReasonCount = 2;
    record->stallReason[0] = (CUpti_PCSamplingStallReason){WAIT, (uint32_t)run->warps};
    record->stallReason[1] =
        (CUpti_PCSamplingStallReason){WAIT_NOT_ISSUED, (uint32_t)run->warps / 2};
  }
  return CUPTI_SUCCESS;
}
