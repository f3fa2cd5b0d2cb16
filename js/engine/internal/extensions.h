/* Our code that the engine's last line brings in, where all of its insides can be seen. */

// clang-format off
#include "js/engine/internal/common_shapes.h"
#include "js/engine/internal/elements.h"
#include "js/engine/internal/jobs.h"
#include "js/engine/internal/promises.h"
#include "js/engine/internal/await.h"
#include "js/engine/internal/run_job.h"
#include "js/engine/internal/frames.h"
#include "js/engine/internal/callee_names.h"
#include "js/engine/internal/access.h"
#include "js/engine/internal/buffers.h"
#include "js/engine/internal/sandbox.h"
#include "js/engine/internal/image_write.h"
#include "js/engine/internal/image_read.h"
#include "js/engine/internal/fingerprints.h"
#include "js/engine/internal/touches.h"
// clang-format on
