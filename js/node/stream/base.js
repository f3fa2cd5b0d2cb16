// Stream: the base of all streams, with the pipe() of those that only emit events.
const EventEmitter = require('../lib/events.js');
const { inherit } = require('./inherit.js');

/** @this {any} @param {object} [options] */
function Stream(options) {
  Reflect.apply(EventEmitter, this, [options]);
}

module.exports = inherit(Stream, EventEmitter, {
  pipe(target, options) {
    let open = !target._isStdio && options?.end !== false;
    /** @param {string} method */
    const conclude = (method) => () => {
      if (!open) return;
      open = false;
      target[method]?.();
    };
    const unlink = () => links.forEach(([emitter, event, listener]) => emitter.removeListener(event, listener));
    /** @param {any} emitter */
    const failed = (emitter) => (/** @type {unknown} */ error) => {
      unlink();
      if (EventEmitter.listenerCount(emitter, 'error') === 0) emitter.emit('error', error);
    };
    /** @type {[any, string, (value: unknown) => unknown][]} */
    const links = [
      [this, 'data', (chunk) => target.writable && target.write(chunk) === false && this.pause?.()],
      [target, 'drain', () => this.readable && this.resume?.()],
      [this, 'end', conclude('end')],
      [this, 'close', conclude('destroy')],
      [this, 'error', failed(this)],
      [target, 'error', failed(target)],
      [this, 'end', unlink],
      [this, 'close', unlink],
      [target, 'close', unlink],
    ];
    for (const [emitter, event, listener] of links)
      emitter[event === 'error' ? 'prependListener' : 'on'](event, listener);
    target.emit('pipe', this);
    return target;
  },
});
