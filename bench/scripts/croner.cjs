// The daemon suite's jobs under Node: node croner.cjs CRONER_FOLDER JOBS_FILE
const { execFile } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { Cron } = require(process.argv[2]);

const { listen, jobs, apart } = JSON.parse(readFileSync(process.argv[3], 'utf8'));
if (listen)
  require('node:http')
    .createServer((request, response) => response.end('ok'))
    .listen(0, '127.0.0.1');

function actionOf({ http, script }) {
  if (http) return () => fetch(http).then((reply) => reply.text(), console.error);
  if (apart) return () => execFile(process.execPath, ['-e', script], (_, stdout) => process.stdout.write(stdout));
  return new Function(script);
}

for (const job of Object.values(jobs)) {
  const cron = new Cron(job.cron ?? '@yearly', { protect: true }, actionOf(job));
  if (job.every) cron.trigger();
}
console.log('serving');
