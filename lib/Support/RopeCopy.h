#ifndef TFGOPT_SUPPORT_ROPECOPY_H
#define TFGOPT_SUPPORT_ROPECOPY_H

#include "Support/Rope.h"

namespace tfgopt {

/// Fills a fresh buffer of the rope's size. A second thread shares the work if
/// it is large, since most of the time goes to faulting in the pages.
void copyRope(const Rope &rope, char *buffer);

} // namespace tfgopt

#endif // TFGOPT_SUPPORT_ROPECOPY_H
