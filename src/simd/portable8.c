/* Plain C, eight lanes wide. It is slow: it tests the kernels at AVX-512's width on any machine. */
#include "../backend.h"

#define BACKEND portable8
#define WIDTH 8
#define OPERATION NEVER_INLINE /* which keeps it small, and quick to compile */
#include "portable.h"

#define HAS_FMA
LANEWISE(fused(Words x, Words y, Words z), real, fma(x.real[i], y.real[i], z.real[i]))

#include "../kernels/all.h"
