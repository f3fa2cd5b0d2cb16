// Dates, mostly within hours of a change of the clocks. Node has its own zone data and phased reads the system's, so
// these are zones whose history has stood for years.

const ZONES = `UTC America/New_York Europe/London Europe/Dublin Europe/Moscow Australia/Lord_Howe America/Sao_Paulo
  America/St_Johns Pacific/Apia Pacific/Chatham Asia/Kathmandu`;
const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const FIELDS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];

const formats = new Map();

function offsetAt(timeZone, time) {
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }));
  const [, sign, hours = 0, minutes = 0] = /GMT(?:(.)(\d+):(\d+))?/.exec(formats.get(timeZone).format(time));
  return (sign === '+' ? 1 : -1) * (hours * 60 + Number(minutes)) * MINUTE;
}

/** The first change of the clocks in a year after a time, or else that time. */
function changeAfter(zone, start) {
  const before = offsetAt(zone, start);
  let [low, high] = [start, start];
  while (offsetAt(zone, high) === before) {
    if ((high += 32 * DAY) > start + 400 * DAY) return start;
  }
  while (high - low > MINUTE) {
    const middle = low + Math.floor((high - low) / 2 / MINUTE) * MINUTE;
    if (offsetAt(zone, middle) === before) low = middle;
    else high = middle;
  }
  return high;
}

function texts(d, wall) {
  const iso = wall.toISOString();
  const [weekday, day, month, year, time] = wall.toUTCString().split(/,? /);
  const numeric = [wall.getUTCMonth() + 1, wall.getUTCDate()];
  const offset = d.pick([
    '',
    '',
    '',
    ' GMT',
    ' UTC',
    ' GMT+0530',
    ' -0800',
    ' EST',
    ' PDT',
    ' GMT-0400 (Eastern Daylight Time)',
    'Z',
  ]);
  const clock = d.pick([
    time,
    time.slice(0, 5),
    `${wall.getUTCHours() % 12 || 12}:${time.slice(3, 5)} ${wall.getUTCHours() < 12 ? 'AM' : 'pm'}`,
  ]);
  return [
    iso.slice(0, d.pick([4, 7, 10])),
    iso.slice(0, d.pick([16, 19, 21, 23])).replace('T', d.pick('TTT ')) +
      d.pick(['', '', 'Z', '+05:30', '-00:00', '+0100']),
    `${iso.slice(0, 11)}24:00:00`,
    `${iso.slice(0, 23)}456Z`,
    `${weekday}, ${day} ${month} ${year} ${time}${offset}`,
    `${weekday} ${month} ${day} ${year} ${time}${offset}`,
    `${month} ${Number(day)}, ${year} ${clock}`,
    `${numeric.join('/')}/${year}${d.maybe(0.3, ',')} ${clock}`,
    `${year}/${numeric.join('/')}${d.maybe(0.7, ` ${clock}`)}`,
  ];
}

export default function generate(d) {
  const zone = d.word(ZONES);
  const year = d.weighted([
    [6, d.between(1970, 2025)],
    [2, d.between(2026, 2200)],
    [1, d.between(1880, 1969)],
    [1, d.pick([2011, 2014, 1985])],
  ])[1];
  const change = changeAfter(zone, Date.UTC(year, d.below(12)));
  const instant = () => change + d.between(-8, 8) * d.pick([15, 30, 60, 180]) * MINUTE + d.pick([0, 0, -1, 1, 59_999]);
  const wall = () => new Date(instant() + offsetAt(zone, change - d.below(2) * DAY));
  const odd = () => d.word(`NaN undefined null -1 0 1.9 -0.5 '3' 60 99 100 400 1e4 -1e4 1e9 Infinity boxed(0,2)`);
  const fields = (from, to) => {
    const date = wall();
    return FIELDS.slice(from, to)
      .map((name) => (d.chance(0.04) ? odd() : date[`getUTC${name}`]()))
      .join(', ');
  };

  function setter() {
    const at = d.below(FIELDS.length);
    return `set${d.maybe(0.2, 'UTC')}${FIELDS[at]}(${fields(at, d.between(at + 1, at < 3 ? 3 : 7))})`;
  }

  const steps = [
    [3, () => `date = new Date(${instant()})`],
    [5, () => `date = new Date(${fields(0, d.between(2, 7))})`],
    [4, () => `date = new Date('${d.pick(texts(d, wall()))}')`],
    [5, () => `date.${setter()}`],
    [3, () => ((name) => `date.set${name}(date.get${name}() + ${d.between(-2, 2)})`)(d.pick(FIELDS))],
    [5, () => `[${FIELDS.map((name) => `date.get${name}()`).join(', ')}, date.getDay()]`],
    [2, () => 'date.getTimezoneOffset()'],
    // The zone's name in words comes from ICU, which phased does not have.
    [2, () => `date.${d.word('toString toTimeString')}().replace(/ \\(.*/, '')`],
    [2, () => `date.${d.word('toDateString toISOString toUTCString toJSON getYear')}()`],
    [1, () => `Date.parse(date.${d.word('toString toUTCString toISOString toDateString')}())`],
    [1, () => `Date.UTC(${fields(0, d.between(1, 7))})`],
    [
      0.3,
      () =>
        `date = new Date(${d.word('8.64e15 -8.64e15 8.64e15+1 -62198755200000 -62167219200001 253402300800000 -1 NaN')})`,
    ],
  ];
  return [
    `// zone: ${zone} // keep`,
    `let date = new Date(${instant()});`,
    ...d.several(15, 30, (index) => `attempt(${index}, () => (${d.weighted(steps)[1]()}));`),
  ];
}
