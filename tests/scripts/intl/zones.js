// Intl shows the time that Date has, also where the rules have changed since ICU's release.
const assert = require('node:assert');

const ZONES =
  `America/Mexico_City Africa/Cairo Asia/Almaty America/Nuuk America/Asuncion America/Ciudad_Juarez Asia/Kolkata
Europe/Dublin Australia/Lord_Howe`.split(/\s/);
const FIELDS = {
  month: 'numeric',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
  second: 'numeric',
  hourCycle: 'h23',
};
const numbersIn = (text) => text.match(/\d+/g).map(Number);
const fieldsOf = (date) => [date.getMonth() + 1, date.getDate(), date.getHours(), date.getMinutes(), date.getSeconds()];

let seed = 1;
const randomDate = () => new Date(Date.UTC(2021) + ((seed = (seed * 48271) % 2147483647) % 6e8) * 1000);

for (const timeZone of ZONES) {
  const named = new Intl.DateTimeFormat('en', { ...FIELDS, timeZone });
  process.env.TZ = timeZone;
  for (let i = 0; i < 100; i++) {
    const [from, to] = [randomDate(), randomDate()];
    assert.deepEqual(numbersIn(named.format(from)), fieldsOf(from));
    assert.equal(numbersIn(from.toLocaleTimeString('de'))[0], from.getHours());
    const hours = named.formatRangeToParts(from, to).filter((part) => part.type === 'hour');
    assert.deepEqual(
      hours.map((part) => +part.value),
      [from.getHours(), to.getHours()],
    );
  }
}

const summer = new Date('2024-07-01T12:00Z');
process.env.TZ = 'America/Mexico_City';
const kept = new Intl.DateTimeFormat('en', { timeStyle: 'full' });
process.env.TZ = 'Asia/Tokyo';
console.log(kept.format(summer), kept.resolvedOptions().timeZone, Intl.DateTimeFormat().resolvedOptions().timeZone);
