// readable.pipe(): one link from a source to a target, with back-pressure.
const { nextTick } = require('native:schedule');
const { fail } = require('./lifecycle.js');
const { stateOf } = require('./status.js');

class Link {
  broken = false;
  awaitsDrains = false;

  /** @param {any} source @param {any} target @param {boolean} ends Whether the source's end is the target's too. */
  constructor(source, target, ends) {
    this.source = source;
    this.target = target;
    this.onEnd = ends ? () => target.end() : () => source.unpipe(target);
  }

  open() {
    const { source, target } = this;
    if (source._readableState.pipes.push(target) > 1) source._readableState.multiAwaitDrain = true;
    if (source._readableState.endEmitted) nextTick(this.onEnd);
    else source.once('end', this.onEnd);
    target.on('unpipe', this.onUnpipe);
    source.on('data', this.onData);
    target[target.prependListener ? 'prependListener' : 'on']('error', this.onError);
    target.once('close', this.onDone);
    target.once('finish', this.onDone);
    target.emit('pipe', source);
    if (target.writableNeedDrain === true) this.hold();
    else if (!source._readableState.flowing) source.resume();
  }

  hold() {
    const state = this.source._readableState;
    if (!this.broken) {
      if (state.pipes.includes(this.target)) (state.awaitDrainWriters ??= new Set()).add(this.target);
      state.multiAwaitDrain &&= state.pipes.length > 1;
      this.source.pause();
    }
    if (!this.awaitsDrains) this.target.on('drain', this.onDrain);
    this.awaitsDrains = true;
  }

  /** @param {unknown} chunk */
  onData = (chunk) => {
    try {
      if (this.target.write(chunk) === false) this.hold();
    } catch (error) {
      this.target.destroy(error);
    }
  };

  onDrain = () => {
    const state = this.source._readableState;
    state.awaitDrainWriters?.delete(this.target);
    if (!state.awaitDrainWriters?.size && state.dataListening) this.source.resume();
  };

  onDone = () => {
    this.target.removeListener('close', this.onDone);
    this.target.removeListener('finish', this.onDone);
    this.source.unpipe(this.target);
  };

  /** @param {unknown} error */
  onError = (error) => {
    const { target } = this;
    this.source.unpipe(target);
    target.removeListener('error', this.onError);
    if (target.listenerCount('error') > 0) return;
    if (stateOf(target)?.errorEmitted === false) fail(target, error);
    else target.emit('error', error);
  };

  /** @param {unknown} from @param {{hasUnpiped: boolean}} [note] */
  onUnpipe = (from, note) => {
    const { source, target } = this;
    // Where a source is piped twice to one target, each unpipe() breaks one link.
    if (from !== source || note?.hasUnpiped !== false) return;
    note.hasUnpiped = this.broken = true;
    target.removeListener('close', this.onDone);
    target.removeListener('finish', this.onDone);
    target.removeListener('drain', this.onDrain);
    target.removeListener('error', this.onError);
    target.removeListener('unpipe', this.onUnpipe);
    source.removeListener('end', this.onEnd);
    source.removeListener('data', this.onData);
    const state = source._readableState;
    const awaited = state.multiAwaitDrain || state.awaitDrainWriters?.size;
    if (this.awaitsDrains && awaited) this.onDrain();
  };
}

/** @param {any} source @param {any} target @param {{end?: boolean}} [options] */
function pipe(source, target, options) {
  // The standard streams outlive whatever is piped to them.
  new Link(source, target, options?.end !== false && !target._isStdio).open();
  return target;
}

/** @param {any} source @param {any} [target] All, if none is given. */
function unpipe(source, target) {
  const { pipes } = source._readableState;
  const index = target ? pipes.indexOf(target) : 0;
  if (index < 0 || pipes.length === 0) return;
  const removed = pipes.splice(index, target ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit('unpipe', source, { hasUnpiped: false });
}

module.exports = { pipe, unpipe };
