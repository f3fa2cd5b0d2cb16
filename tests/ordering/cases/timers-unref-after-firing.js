const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
const fired = setTimeout(() => {
  console.log('fired, then refreshed and unreferenced');
  if (fired.again) return;
  fired.again = true;
  fired.refresh().unref();
}, 1);
const unreferenced = setTimeout(() => {
  console.log('unreferenced, then refreshed');
  if (!unreferenced.again) unreferenced.refresh().again = true;
}, 2).unref();

// Keeps the loop turning, with every timer overdue.
(function turn(left) {
  sleep(4);
  if (left) setImmediate(turn, left - 1);
})(4);
