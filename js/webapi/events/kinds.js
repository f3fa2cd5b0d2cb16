// The events of messages, errors, transfers and closed connections.
const { Event, defineEvent, field } = require('./event.js');

const MessageEvent = defineEvent(
  'MessageEvent',
  Event,
  {
    data: field.nullable,
    origin: field.text,
    lastEventId: field.text,
    source: field.nullable,
    ports: (ports = []) => Object.freeze([...ports]),
  },
  ['data', 'origin', 'lastEventId', 'source', 'ports'],
);

const ErrorEvent = defineEvent('ErrorEvent', Event, {
  message: field.text,
  filename: field.text,
  lineno: field.count,
  colno: field.count,
  error: field.any,
});

const ProgressEvent = defineEvent('ProgressEvent', Event, {
  lengthComputable: field.flag,
  loaded: field.number,
  total: field.number,
});

const CloseEvent = defineEvent('CloseEvent', Event, {
  wasClean: field.flag,
  code: (code) => code & 0xffff,
  reason: field.text,
});

module.exports = { CloseEvent, MessageEvent, ErrorEvent, ProgressEvent };
