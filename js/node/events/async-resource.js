// An emitter whose listeners run in the scope of an AsyncResource.
const { AsyncResource } = /** @type {any} */ (require('../lib/async_hooks.js'));
const EventEmitter = require('../lib/events.js');

class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /** @param {any} [options] */
  constructor(options) {
    super(typeof options === 'string' ? undefined : options);
    const name = typeof options === 'string' ? options : (options?.name ?? new.target.name);
    this.#resource = Object.assign(new AsyncResource(name, options), { eventEmitter: this });
  }

  /** @param {unknown[]} args */
  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = { EventEmitterAsyncResource };
