/* Plain C, one lane wide, for any processor. */
#include "../backend.h"

#define BACKEND portable
#define WIDTH 1
#define OPERATION ALWAYS_INLINE
#include "portable.h"

#include "../kernels/all.h"
