// A page's global object.
const { namedProperties } = require('native:window');
const { platform } = require('../../webapi/events/platform.js');
const { EventTarget, currentEvent, defineHandlers } = require('../../webapi/events/target.js');
const { refuseScripts } = require('../../webapi/interface.js');
const { defineLazily } = require('../../host/lazy.js');
const { KINDS } = require('../dom/api/html-kinds.js');
const { ORIGIN } = require('../page/address.js');
const { progress } = require('../page/progress.js');
const { openScope } = require('../scope/scope.js');
const { ELEMENT_EVENTS, WINDOW_EVENTS } = require('./event-types.js');

class Window extends EventTarget {
  constructor() {
    refuseScripts(undefined);
    super();
  }
  [Symbol.for('nodejs.util.inspect.custom')]() {
    return 'Window';
  }
}

Object.defineProperty(Window.prototype, Symbol.toStringTag, { value: 'Window', configurable: true });
Object.setPrototypeOf(
  Window.prototype,
  namedProperties(EventTarget.prototype, (name) => progress.elementNamed(name)),
);

const pageDocument = () => require('../page/document.js').document;

/** Globals by the module that exports them. Those of the DOM need its document to be there. */
const EXPORTS = {
  './dialogs.js': 'alert confirm prompt',
  './frames.js': 'requestAnimationFrame cancelAnimationFrame',
  './idle.js': 'requestIdleCallback cancelIdleCallback IdleDeadline',
  './location.js': 'Location',
  './post-message.js': 'postMessage',
  './storage.js': 'Storage',
  '../dom/api/attr.js': 'Attr NamedNodeMap',
  '../dom/api/class-list.js': 'DOMTokenList',
  '../dom/api/collections.js': 'NodeList HTMLCollection',
  '../dom/api/dataset.js': 'DOMStringMap',
  '../dom/api/document.js': 'Document HTMLDocument DocumentFragment',
  '../dom/api/element.js': 'Element',
  '../dom/api/foreign.js': 'SVGElement MathMLElement',
  '../dom/api/html.js': 'HTMLElement',
  '../dom/api/implementation.js': 'DOMParser',
  '../dom/api/leaves.js': 'CharacterData Text Comment ProcessingInstruction DocumentType',
  '../dom/api/node.js': 'Node',
  '../dom/api/observer.js': 'MutationObserver MutationRecord',
  '../dom/api/style.js': 'CSSStyleDeclaration',
  '../dom/input/events.js':
    'UIEvent FocusEvent MouseEvent PointerEvent WheelEvent KeyboardEvent InputEvent CompositionEvent SubmitEvent ToggleEvent HashChangeEvent',
};

/** @param {string} file */
function load(file) {
  if (file.startsWith('../dom/')) pageDocument();
  return require(file);
}

/** Listeners that could hold up scrolling are passive unless they say otherwise. @type {typeof platform.passive} */
function passive(target, type) {
  if (type !== 'wheel' && type !== 'mousewheel' && type !== 'touchstart' && type !== 'touchmove') return false;
  const document = pageDocument();
  return [globalThis, document, document.documentElement, document.body].includes(target);
}

/** Sets up the global object, and returns the steps of a `Lifecycle` but for `main`. */
function openWindow() {
  const steps = openScope(Window);
  const window = globalThis;
  let name = '';
  /** @type {Record<string, () => unknown>} */
  const makers = {
    document: pageDocument,
    localStorage: () => require('./storage.js').newStorage(),
    sessionStorage: () => require('./storage.js').newStorage(),
  };
  for (const [file, names] of Object.entries(EXPORTS))
    for (const key of names.split(' ')) makers[key] = () => load(file)[key];
  for (const kind in KINDS) makers[`HTML${kind}Element`] = () => load('../dom/api/html.js').classOfKind(kind);
  defineLazily(window, makers);
  defineHandlers(window, ELEMENT_EVENTS);
  defineHandlers(window, WINDOW_EVENTS);
  Object.assign(window, { window, top: window, parent: window, frames: window, opener: null, origin: ORIGIN });
  Object.defineProperties(
    window,
    Object.getOwnPropertyDescriptors({
      get name() {
        return name;
      },
      set name(value) {
        name = `${value}`;
      },
      get event() {
        return currentEvent();
      },
      set event(value) {
        Object.defineProperty(window, 'event', { value, writable: true });
      },
      /** @returns {any} */
      get location() {
        return require('./location.js').location;
      },
      set location(target) {
        require('./location.js').navigate(`${target}`);
      },
    }),
  );
  platform.passive = passive;
  return steps;
}

module.exports = { openWindow };
