// What writers and readers of profiles agree on. docs/profile-format.md describes the records.
#ifndef WARPTALLY_PROFILE_FORMAT_H
#define WARPTALLY_PROFILE_FORMAT_H

#define PROFILE_FORMAT "warptally-profile"
#define PROFILE_VERSION 1
// The first bytes of every profile that the runtime writes.
#define PROFILE_MAGIC "{\"format\":\"" PROFILE_FORMAT "\""

// The kinds of incident that reports make findings of.
#define PROFILE_STRAY_READ "stray-read"
#define PROFILE_STRAY_WRITE "stray-write"
#define PROFILE_USE_AFTER_FREE "use-after-free"

#define PROFILE_DEFAULT_PATH "warptally.%p.jsonl"
// `warptally run` names a file in this variable. Each process adds its profile's path to that file,
// with a zero byte after it, and holds a shared lock on it for as long as it may write a profile.
#define PROFILE_LIST_VARIABLE "WARPTALLY_PROFILE_LIST"
// The id that the processes of one run share. None of them replaces another's profile.
#define PROFILE_RUN_VARIABLE "WARPTALLY_RUN"
// "PID,PARENT" of the nearest ancestor that has the runtime.
#define PROFILE_PROCESS_VARIABLE "WARPTALLY_PROCESS"

#endif
