// Local times on each side of a change of the clocks, in zones that are set while the script runs.
const changes = [
  ['America/New_York', 2024, 2, 10],
  ['America/New_York', 2024, 10, 3],
  ['America/New_York', 1883, 10, 18],
  ['Europe/Berlin', 2024, 2, 31],
  ['Europe/Berlin', 2024, 9, 27],
  ['Australia/Lord_Howe', 2024, 3, 7],
  ['Australia/Lord_Howe', 2024, 9, 6],
  ['America/Sao_Paulo', 2018, 10, 4],
  ['Pacific/Apia', 2011, 11, 30],
  ['Africa/Monrovia', 1972, 0, 7],
  ['UTC', 2024, 2, 10],
];
const times = [
  [0, 0],
  [1, 30],
  [1, 59],
  [2, 0],
  [2, 15],
  [2, 30],
  [3, 0],
  [6, 0],
  [12, 2],
  [23, 59],
];
const pad = (number) => String(number).padStart(2, '0');

for (const [zone, year, month, day] of changes) {
  process.env.TZ = zone;
  console.log(zone, `${year}-${pad(month + 1)}-${pad(day)}`);
  const results = times.map(([hour, minute]) => {
    const date = new Date(year, month, day, hour, minute);
    const parsed = Date.parse(`${year}-${pad(month + 1)}-${pad(day)}T${pad(hour)}:${pad(minute)}`);
    const set = new Date(year, month, 15).setHours(24 * (day - 15) + hour, minute);
    if (parsed !== +date || set !== +date) return 'differs';
    return `${date.toTimeString().slice(0, 8)}=${date.toISOString().slice(11, 19)}/${date.getTimezoneOffset()}`;
  });
  console.log(' ', results.join(' '));
}

process.env.TZ = 'America/New_York';
console.log(new Date(2024, 2, 10, 6).getHours(), +new Date(275760, 8, 12, 20), +new Date(275760, 8, 12, 21));
