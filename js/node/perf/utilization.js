// How much of its time this thread's loop has spent working, and how much waiting.
const host = require('native:host');

/** @typedef {{idle: number, active: number}} Times */

/** @param {Times} [first] @param {Times} [second] With both, it is their difference. With one, the time since. */
function eventLoopUtilization(first, second) {
  const waited = host.idleTime();
  const end = first && second ? first : { idle: waited, active: Math.max(0, host.now() - waited) };
  const start = (first && second) || first || { idle: 0, active: 0 };
  const [idle, active] = [end.idle - start.idle, end.active - start.active];
  return { idle, active, utilization: idle + active ? active / (idle + active) : 0 };
}

module.exports = { eventLoopUtilization };
