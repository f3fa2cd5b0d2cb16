const os = require('node:os');
const { PerformanceObserver, createHistogram } = require('node:perf_hooks');
const show = require('./parts/show.cjs');

process.env.TMPDIR = '/scratch/';
process.env.HOME = '/home/ada';
console.log(
  os.tmpdir(),
  os.homedir(),
  os.type(),
  `${os.platform}`,
  os.constants.signals.SIGTERM,
  os.constants.errno.ENOENT,
);
console.log(
  os.freemem() > 0 && os.freemem() < os.totalmem(),
  os.cpus().length >= os.availableParallelism(),
  os.loadavg().length,
);
console.log(Object.keys(os.cpus()[0].times), os.userInfo().uid === process.geteuid(), os.networkInterfaces().lo[0]);
show(() => os.setPriority(99));

new PerformanceObserver((list, observer) => {
  console.log(
    'observed',
    list.getEntries().map((entry) => entry.name),
  );
  observer.disconnect();
}).observe({ entryTypes: ['measure', 'function'] });
setImmediate(() => console.log('immediate'));
console.log(performance.mark('a', { startTime: 0, detail: { n: 1 } }));
console.log(performance.measure('span', { start: 'a', duration: 2 }).toJSON());
console.log(performance.timerify(Math.max)(1, 2), performance.getEntriesByType('mark').length);
performance.clearMarks('a');
show(() => performance.measure('gone', 'a'));
console.log(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60_000);

const histogram = createHistogram();
for (const value of [1, 2, 3, 10]) histogram.record(value);
console.log(histogram.count, histogram.min, histogram.max, histogram.mean, histogram.percentile(50));
