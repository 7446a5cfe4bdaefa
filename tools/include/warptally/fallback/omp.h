// Found only where clang has no OpenMP of its own. `warptally cc` names GCC's header.
#pragma clang system_header

#include __WARPTALLY_OMP_HEADER
