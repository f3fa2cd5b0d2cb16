/** ICU's C API. A call that ICU refuses throws a RangeError. An `id` is ICU's form of a locale. */
declare module 'native:intl' {
  /** One of ICU's objects, which is closed when this is freed. */
  export type Handle = { readonly handle: unique symbol };
  /** A text, and then the category, number, start and end of each field in it. Fields may nest. */
  export type Fields = [text: string, ...fields: number[]];
  type Formatted<F> = F extends true ? Fields : string;

  // These three do not open ICU.
  export function localeSetting(): string | undefined;
  export function zoneSetting(): string | undefined;
  /** The loop's clock, whatever a script has done to Date. */
  export function now(): number;

  export function localeId(tag: string): string;
  export function likelySubtags(id: string, add: boolean): string;
  /** The value of a keyword in its form for a tag, or else for ICU. */
  export function keywordType(key: string, type: string, legacy: boolean): string;
  export function isRightToLeft(id: string): boolean;
  /** Locales, collations, currencies, the collator's locales or numbering systems. */
  export function available(what: 0 | 1 | 2 | 3 | 4): string[];
  export function calendarsOf(id: string, common: boolean): string[];
  export function collationsOf(id: string): string[];
  /** What CLDR replaces an outdated code with. */
  export function alias(kind: string, code: string): string | undefined;
  export function openNames(id: string, long: boolean, dialect: boolean, substitute: boolean): Handle;
  /** Of a language, region, script or calendar. */
  export function displayName(names: Handle, kind: number, code: string): string | undefined;
  export function currencyName(id: string, code: string): string | undefined;

  export function openGenerator(id: string): Handle;
  export function bestPattern(generator: Handle, skeleton: string): string;
  export function skeletonOf(pattern: string): string;
  export function fieldName(generator: Handle, field: number, width: number): string;
  /** A style is 0 for none, and 1 to 4 for full to short. */
  export function stylePattern(id: string, date: number, time: number): string;
  export function openDates(id: string, pattern: string, zone: string): Handle;
  export function formatDate<F extends boolean>(dates: Handle, time: number, fields: F): Formatted<F>;
  export function openIntervals(id: string, skeleton: string, zone: string): Handle;
  export function formatInterval(intervals: Handle, dates: Handle, from: number, to: number): Fields;
  /** Sunday is 1, and the weekend has a bit for each of its days. */
  export function weekOf(id: string): [first: number, weekend: number];

  /** Undefined unless ICU knows the name, in just this case. */
  export function canonicalZone(name: string): string | undefined;
  export function hostZone(): string;
  /** All names, the canonical ones, or the canonical ones of places. */
  export function zones(which: 0 | 1 | 2, region: string): string[];
  /** The system's zone.tab, or nothing. */
  export function zoneTable(): string;
  export function openZone(name: string): Handle | undefined;
  /** Seconds east of UTC: by ICU's rules, by a file of the system's, and as Date has it. */
  export function calendarOffset(dates: Handle, time: number): number;
  export function zoneOffset(zone: Handle, time: number): number;
  export function localOffset(time: number): number;

  export function openNumbers(id: string, skeleton: string): Handle;
  export function formatNumber<F extends boolean>(numbers: Handle, value: number | string, fields: F): Formatted<F>;
  export function openRanges(id: string, skeleton: string): Handle;
  export function formatRange<F extends boolean>(ranges: Handle, from: string, to: string, fields: F): Formatted<F>;
  export function currencyDigits(code: string): number;
  /** Undefined for one that is unknown, or is more than a set of ten digits. */
  export function numberingSystem(id: string): string | undefined;
  export function openPlurals(id: string, ordinal: number): Handle;
  export function pluralCategories(plurals: Handle): string[];
  export function selectPlural(numbers: Handle, value: number | string, plurals: Handle): string;
  export function selectRange(ranges: Handle, from: string, to: string, plurals: Handle): string;
  export function openRelative(id: string, width: number): Handle;
  export function formatRelative<F extends boolean>(
    relative: Handle,
    value: number,
    unit: number,
    numeric: boolean,
    fields: F,
  ): Formatted<F>;

  export function openCollator(id: string): Handle;
  export function collatorAttribute(collator: Handle, attribute: number): number;
  export function comparer(collator: Handle): (a: unknown, b: unknown) => number;
  export function changeCase(text: string, language: string, upper: boolean): string;
  export function openBreaks(id: string, kind: number): Handle;
  /** Another iterator of that kind, over a copy of this text. */
  export function breaksIn(breaks: Handle, text: string): Handle;
  export function breakAfter(breaks: Handle, index: number): number;
  export function breakBefore(breaks: Handle, index: number): number;
  /** Whether the break that was found last ends a word. */
  export function endedWord(breaks: Handle): boolean;
  export function openLists(id: string, type: number, width: number): Handle;
  /** `text` is all the items, one after another. */
  export function formatList<F extends boolean>(
    list: Handle,
    text: string,
    lengths: Int32Array,
    fields: F,
  ): Formatted<F>;
}
