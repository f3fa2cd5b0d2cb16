// node:v8, as far as it means something for another engine.
const native = require('native:process');
const { defineLazily } = require('../../host/lazy.js');

/** The heap has no limit of its own, so that of the control group or of the machine stands for it. */
function measure() {
  const [allocated, used, buffers] = native.heapUsage();
  const limit = require('../process/diagnostics.js').constrainedMemory() || require('./os.js').totalmem();
  return { allocated, used, buffers, limit, available: Math.max(0, limit - used) };
}

function getHeapStatistics() {
  const { allocated, used, buffers, limit, available } = measure();
  return {
    total_heap_size: allocated,
    total_heap_size_executable: 0,
    total_physical_size: allocated,
    total_available_size: available,
    used_heap_size: used,
    heap_size_limit: limit,
    malloced_memory: allocated,
    does_zap_garbage: 0,
    external_memory: buffers,
  };
}

/** The engine has one space. */
function getHeapSpaceStatistics() {
  const { allocated, used, available } = measure();
  return [
    {
      space_name: 'old_space',
      space_size: allocated,
      space_used_size: used,
      space_available_size: available,
      physical_space_size: allocated,
    },
  ];
}

/** @type {Record<string, unknown>} */
const exported = { getHeapStatistics, getHeapSpaceStatistics, startupSnapshot: { isBuildingSnapshot: () => false } };
defineLazily(
  exported,
  {
    serialize: () => require('../v8/serialize.js').serialize,
    deserialize: () => require('../v8/deserialize.js').deserialize,
  },
  true,
);

module.exports = exported;
