// A process has only one subscriber to CUPTI's callbacks, so the runtime becomes that no sooner and
// for no longer than it has to. It has a lock of its own.
#ifndef WARPTALLY_CUPTI_SUBSCRIPTION_H
#define WARPTALLY_CUPTI_SUBSCRIPTION_H

#include <cupti_callbacks.h>
#include <stdbool.h>

// Enables callbacks for good, up to an id of zero. Returns whether they will all come.
bool subscription_enable(CUpti_CallbackFunc callback, CUpti_CallbackDomain domain,
                         const CUpti_CallbackId *ids);

// Enables those of the driver's calls that give the GPU work, until each borrower has given back.
void subscription_borrow(CUpti_CallbackFunc callback);
void subscription_give_back(void);
bool subscription_is_work(CUpti_CallbackId id);
// After this it never ends, which would free what a thread in a callback still uses.
void subscription_keep(void);

// After CUPTI has shut itself down. Returns whether there is a new one, with nothing enabled.
bool subscription_renew(CUpti_CallbackFunc callback);

#endif
