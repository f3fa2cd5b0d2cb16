// Random cron expressions, beside an independent library. CRON_ROUNDS=N does N times as many.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { seeded } from '../../fuzz/random.mjs';
import { folderWith, phased } from '../support.mjs';

// It comes with the linters' packages.
const { Cron } = await import('croner').catch(() => ({}));

const ROUNDS = Number(process.env.CRON_ROUNDS ?? 1);
const [EXPRESSIONS, RUNS] = [110, 3];
const HOUR = 3_600_000;

// Each zone, with days on which its clocks go forward and back.
const ZONES = {
  UTC: ['2027-01-01', '2038-01-19', '2100-02-28'],
  'Europe/Berlin': ['2027-03-28', '2027-10-31', '2061-03-27'],
  'America/New_York': ['2027-03-14', '2027-11-07', '2040-11-04'],
  'America/Santiago': ['2027-09-05', '2027-04-04', '2030-09-08'],
  'Australia/Lord_Howe': ['2027-10-03', '2027-04-04', '2045-10-01'],
  'Pacific/Chatham': ['2027-09-26', '2027-04-04', '2050-04-03'],
  'Asia/Kolkata': ['2027-06-30', '2028-02-29', '2099-12-31'],
};

const FIELDS = [
  [0, 59],
  [0, 59],
  [0, 23],
  [1, 28],
  [1, 12, 'jan FEB Mar apr may jun jul aug sep oct nov dec'],
  [0, 6, 'sun MON Tue wed thu fri sat'],
];

function expression(random) {
  const between = (least, most) => least + Math.floor(random() * (most - least + 1));
  const fields = FIELDS.map(([least, usual, names], index) => {
    // Half of the hours are the small ones, when clocks change.
    const most = index === 2 && random() < 0.5 ? 3 : usual;
    const spell = names && random() < 0.5 ? (value) => names.split(' ')[value - least] : String;
    const item = () => {
      const first = between(least, most);
      const range = `${spell(first)}-${spell(between(first, most))}`;
      return [spell(first), spell(first), range, `${range}/${between(1, 5)}`][between(0, 3)];
    };
    if (random() < (index > 2 ? 0.7 : 0.2)) return '*';
    return [item(), item(), `${item()},${item()}`, `*/${between(2, most)}`][between(0, 3)];
  });
  return random() < 0.3 ? fields : fields.slice(1);
}

/** Whether the zone's clocks change within two hours of `time`. */
function nearChange(zone, time) {
  const clock = new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
  const offsetAt = (shift) =>
    clock
      .format(time + shift * HOUR)
      .split(' ')
      .at(-1);
  return offsetAt(-2) !== offsetAt(2);
}

/** Counts one run as the same, or as differing by a stated rule. */
function compare(counts, zone, fields, after, ours) {
  const [second, minute, hour, day, , weekday] = fields.length === 6 ? fields : ['0', ...fields];
  // Cron's rule: with a star at the start of either day field, both must match.
  const cron = new Cron(fields.join(' '), { timezone: zone, domAndDow: day[0] === '*' || weekday[0] === '*' });
  const theirs = cron.nextRun(new Date(after))?.getTime();
  if (theirs === ours) return counts.same++;
  // Here a time is fixed unless its minute or hour is starred. In croner, only if it is one time of day.
  const fixedOnlyHere = minute[0] !== '*' && hour[0] !== '*' && ![second, minute, hour].every((field) => /^\d+$/.test(field));
  const explained = fixedOnlyHere && nearChange(zone, Math.min(ours, theirs));
  assert.ok(
    explained,
    `${zone} "${fields.join(' ')}" after ${new Date(after).toJSON()}: ${new Date(ours).toJSON()}, not ${new Date(theirs).toJSON()}`,
  );
  return counts.byRule++;
}

describe('cron, beside croner', { skip: !Cron && 'croner is not installed' }, () => {
  it('agrees, apart from which times count as fixed when the clocks change', async (t) => {
    const random = seeded(5);
    const counts = { expressions: 0, same: 0, byRule: 0 };
    for (const [zone, days] of Object.entries(ZONES)) {
      for (const day of Array(ROUNDS).fill(days).flat()) {
        const from = Date.parse(day) - Math.floor(14 * 3600 + random() * 4 * 3600) * 1000;
        const all = Array.from({ length: EXPRESSIONS }, () => expression(random));
        const jobs = Object.fromEntries(all.map((fields, i) => [i, { cron: fields.join(' '), command: ':' }]));
        const cwd = folderWith(t, { 'jobs.json': JSON.stringify({ timezone: zone, jobs }) });
        const { stdout, stderr } = await phased(
          ['check', 'jobs.json', '--json', `--next=${RUNS}`, '--from', new Date(from).toJSON()],
          { cwd },
        );
        assert.equal(stderr, '');
        for (const [i, { next }] of Object.entries(JSON.parse(stdout).jobs)) {
          const times = [from, ...next.map(Date.parse)];
          for (let run = 0; run < RUNS; run++) compare(counts, zone, all[i], times[run], times[run + 1]);
          counts.expressions++;
        }
      }
    }
    t.diagnostic(JSON.stringify(counts));
    assert.ok(counts.same > 20 * counts.byRule && counts.byRule > 0, JSON.stringify(counts));
  });
});
