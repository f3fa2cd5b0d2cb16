// Node's BroadcastChannel, which keeps the loop alive until it is closed or unreferenced.
const { BroadcastChannel, platform } = require('../../webapi/messaging/broadcast.js');
const { fireMessage } = require('../../webapi/messaging/deliver.js');

/** @type {WeakMap<object, PortHandle>} */
const handles = new WeakMap();

platform.open = (channel, handle) => {
  handles.set(channel, handle);
  handle.listen((kind, data) => fireMessage(channel, kind, data ?? null));
  handle.ref();
};

Object.assign(BroadcastChannel.prototype, {
  ref() {
    handles.get(this)?.ref();
    return this;
  },
  unref() {
    handles.get(this)?.unref();
    return this;
  },
});

module.exports = { BroadcastChannel, handles };
