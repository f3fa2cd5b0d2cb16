// Intl.Segmenter.
const native = require('native:intl');
const { cached } = require('./cache.js');
const { Options } = require('./options.js');
const { requestedLocales, resolveLocale } = require('./resolve.js');
const { addConstant, addMembers, defineService, newSlot } = require('./service.js');

/** ICU's number for each granularity. @type {Record<string, number>} */
const KINDS = { grapheme: 0, word: 1, sentence: 3 };

/** @typedef {{breaks: import('native:intl').Handle, input: string, words: boolean}} Text */

/** @param {Text} text @param {number} index where a segment starts */
function segmentAt({ breaks, input, words }, index) {
  const segment = input.slice(index, native.breakAfter(breaks, index));
  return words ? { segment, index, input, isWordLike: native.endedWord(breaks) } : { segment, index, input };
}

const IteratorSlot = newSlot('%SegmentIterator%');
const iterators = addMembers(Object.create(Object.getPrototypeOf(Object.getPrototypeOf([].values()))), {
  next() {
    const state = IteratorSlot.of(this, 'next');
    if (state.index >= state.text.input.length) return { value: undefined, done: true };
    const value = segmentAt(state.text, state.index);
    state.index += value.segment.length;
    return { value, done: false };
  },
});
addConstant(iterators, Symbol.toStringTag, 'Segmenter String Iterator');

const SegmentsSlot = newSlot('%Segments%');
const segments = addMembers(
  {},
  {
    /** @param {any} position */
    containing(position) {
      const text = SegmentsSlot.of(this, 'containing');
      const index = Math.trunc(+position) || 0;
      if (index < 0 || index >= text.input.length) return undefined;
      return segmentAt(text, native.breakBefore(text.breaks, native.breakAfter(text.breaks, index)));
    },
    [Symbol.iterator]() {
      return new IteratorSlot(Object.create(iterators), { text: SegmentsSlot.of(this, '[Symbol.iterator]'), index: 0 });
    },
  },
);

const models = cached((_, { resolved, granularity }) => native.openBreaks(resolved.id, KINDS[granularity]));

const Slot = newSlot('Intl.Segmenter');

const Segmenter = defineService({
  name: 'Segmenter',
  Slot,
  create(locales, given) {
    const resolved = resolveLocale(requestedLocales(locales));
    const granularity = new Options(given, 'Intl.Segmenter')
      .matcher()
      .string('granularity', Object.keys(KINDS), 'grapheme');
    return { resolved, granularity, model: undefined };
  },
  members: {
    resolvedOptions() {
      const { resolved, granularity } = Slot.of(this, 'resolvedOptions');
      return { locale: resolved.locale, granularity };
    },
    /** @param {unknown} text */
    segment(text) {
      const state = Slot.of(this, 'segment');
      const input = `${text}`;
      const breaks = native.breaksIn((state.model ??= models(state.resolved.key + state.granularity, state)), input);
      return new SegmentsSlot(Object.create(segments), { breaks, input, words: state.granularity === 'word' });
    },
  },
});

module.exports = { Segmenter };
