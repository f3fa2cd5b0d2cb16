// Intl.ListFormat.
const native = require('native:intl');
const { cached } = require('./cache.js');
const { Options, WIDTHS } = require('./options.js');
const { requestedLocales, resolveLocale } = require('./resolve.js');
const { defineService, newSlot } = require('./service.js');

/** In ICU's order. */
const TYPES = ['conjunction', 'disjunction', 'unit'];
const LIST_SPAN = 0x1003;

/** @typedef {{resolved: InstanceType<typeof import('./resolve.js').Resolved>, type: string, style: string}} Request */

const formatters = cached((_, { resolved, type, style }) =>
  native.openLists(resolved.id, TYPES.indexOf(type), WIDTHS.indexOf(style)),
);

/** @template {boolean} F @param {Request} request @param {string[]} items @param {F} fields */
function format(request, items, fields) {
  const formatter = formatters(request.resolved.key + request.type + request.style, request);
  return native.formatList(formatter, items.join(''), new Int32Array(items.map((item) => item.length)), fields);
}

/** @param {Request} request @param {string[]} items */
function listParts(request, items) {
  const [text, ...fields] = format(request, items, true);
  const parts = [];
  let done = 0;
  for (let at = 0; at < fields.length; at += 4) {
    if (fields[at] !== LIST_SPAN) continue;
    if (fields[at + 2] > done) parts.push({ type: 'literal', value: text.slice(done, fields[at + 2]) });
    parts.push({ type: 'element', value: text.slice(fields[at + 2], (done = fields[at + 3])) });
  }
  return done < text.length ? [...parts, { type: 'literal', value: text.slice(done) }] : parts;
}

/** @param {any} list */
function stringsOf(list = []) {
  const items = [];
  for (const item of list) {
    if (typeof item !== 'string')
      throw new TypeError(
        `Iterable yielded ${Object(item) === item ? '#<Object>' : String(item)} which is not a string`,
      );
    items.push(item);
  }
  return items;
}

const Slot = newSlot('Intl.ListFormat');

const ListFormat = defineService({
  name: 'ListFormat',
  Slot,
  create(locales, given) {
    const resolved = resolveLocale(requestedLocales(locales));
    const options = new Options(given, 'Intl.ListFormat').matcher();
    return {
      resolved,
      type: options.string('type', TYPES, 'conjunction'),
      style: options.string('style', WIDTHS, 'long'),
    };
  },
  members: {
    resolvedOptions() {
      const { resolved, type, style } = Slot.of(this, 'resolvedOptions');
      return { locale: resolved.locale, type, style };
    },
    /** @param {unknown} list */
    format(list) {
      return format(Slot.of(this, 'format'), stringsOf(list), false);
    },
    /** @param {unknown} list */
    formatToParts(list) {
      return listParts(Slot.of(this, 'formatToParts'), stringsOf(list));
    },
  },
});

module.exports = { ListFormat, listParts };
