// modes: node node10 browser
// Only results that are the same from ICU 72 on.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(' '));
const parts = (list) => list.map((part) => Object.values(part).join(':')).join('|');
const time = new Date('2024-03-01T20:05:09.250Z');
const timeZone = 'Asia/Tokyo';

for (const options of [
  {},
  { dateStyle: 'short' },
  { month: '2-digit', day: '2-digit' },
  { year: '2-digit', month: 'numeric' },
])
  show(time.toLocaleDateString('en-CA', { timeZone, ...options }));
show(time.toLocaleString('en-US', { timeZone }), time.toLocaleTimeString('de', { timeZone: '-03:30' }));
for (const hourCycle of ['h11', 'h12', 'h23', 'h24'])
  show(time.toLocaleTimeString('en', { timeZone: '+04', hourCycle, timeStyle: 'short' }));
show(time.toLocaleDateString('ja-u-ca-japanese', { timeZone, dateStyle: 'long' }));
show(new Date('1000-01-01T00:00Z').toLocaleDateString('en', { timeZone: 'UTC' }), new Date(NaN).toLocaleString());
const dates = new Intl.DateTimeFormat('en', {
  timeZone: 'europe/paris',
  month: 'short',
  day: 'numeric',
  timeZoneName: 'long',
});
show(parts(dates.formatToParts(time)), dates.resolvedOptions());
const days = new Intl.DateTimeFormat('en', { timeZone, dateStyle: 'medium' });
show(parts(days.formatRangeToParts(time, +time + 3e8)), days.formatRange(time, +time + 1));

for (const options of [
  { style: 'currency', currency: 'JPY', currencySign: 'accounting' },
  { style: 'unit', unit: 'kilometer-per-hour', unitDisplay: 'long' },
  { style: 'percent', signDisplay: 'never', useGrouping: false },
  { notation: 'compact' },
  { notation: 'engineering', maximumSignificantDigits: 2, roundingMode: 'floor' },
  { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 25 },
])
  show(parts(new Intl.NumberFormat('en', options).formatToParts(-1234.567)));
show((10n ** 40n + 1n).toLocaleString('en-IN'), new Intl.NumberFormat('de').format('12345678901234567890.125'));
show(new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' }).formatRange(3, 5));
show([1000.5, null, [2000n]].toLocaleString('de'), new Float32Array([0.5]).toLocaleString('en', { style: 'percent' }));

for (const locale of ['sv', 'sv', undefined, ['sv'], 'de']) show('ä'.localeCompare('z', locale));
const changing = { numeric: true };
show(
  '10'.localeCompare('9', 'en', changing),
  '10'.localeCompare('9', 'en', Object.assign(changing, { numeric: false })),
);
const words = ['z', 'ä', 'A', 'a10', 'a9'];
show(
  words.toSorted((a, b) => a.localeCompare(b)),
  words.toSorted(new Intl.Collator('sv', { numeric: true }).compare),
);
show('a'.localeCompare('Á', 'en', { sensitivity: 'base' }), 'i'.toLocaleUpperCase('tr'), 'I'.toLocaleLowerCase());
show(
  [1, 2, 5, 1.5].map((count) => new Intl.PluralRules('pl').select(count)),
  new Intl.PluralRules('sl').selectRange(102, 201),
);
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
show(relative.format(-1, 'day'), parts(relative.formatToParts(1000.5, 'hours')));
show(parts(new Intl.ListFormat('en', { type: 'disjunction' }).formatToParts(['a', '', 'c'])));
for (const [type, code] of Object.entries({
  language: 'de-AT',
  region: 'QQ',
  currency: 'eur',
  dateTimeField: 'weekday',
}))
  show(new Intl.DisplayNames('en', { type }).of(code));
const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment("can't 👨‍👩‍👧 3.5");
show(
  [...segments].map(({ segment, isWordLike }) => `${segment} ${isWordLike}`),
  segments.containing(8).index,
);
for (const style of ['long', 'digital'])
  show(new Intl.DurationFormat('en', { style }).format({ days: -1, minutes: -5, seconds: -7, milliseconds: -250 }));
show(Intl.getCanonicalLocales(['EN-us', 'iw', 'sh-YU', 'art-lojban', 'de-u-kn-true-ca-islamicc-a-bc-x-y']));
const locale = new Intl.Locale('zh-TW', { hourCycle: 'h23' }).maximize();
show(`${locale}`, locale.script, locale.getTextInfo(), Intl.Collator.supportedLocalesOf(['de-AT', 'zxx']));
show(
  ['calendar', 'currency', 'timeZone'].map((key, i) =>
    Intl.supportedValuesOf(key).includes(['roc', 'EUR', timeZone][i]),
  ),
);

/(kept)/.test('kept');
time.toLocaleString('fr-u-nu-arab');
show(RegExp.$1);

for (const wrong of [
  () => time.toLocaleString('en_US'),
  () => time.toLocaleString('en', { timeZone: 'Mars/Olympus' }),
  () => time.toLocaleDateString('en', { timeStyle: 'short' }),
  () => (1).toLocaleString('en', { style: 'currency' }),
  () => (1).toLocaleString('en', { maximumFractionDigits: 101 }),
  () => new Intl.Collator('en', { usage: 'x' }),
  () => dates.format(NaN),
  () => Intl.Segmenter(),
]) {
  try {
    show(wrong());
  } catch (error) {
    console.log(`${error}`);
  }
}
