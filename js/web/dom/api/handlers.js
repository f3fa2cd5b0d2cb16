// Event handlers written as attributes.
const { evaluate } = require('native:host');
const { findAttribute, wrap } = require('native:records');
const { setHandler } = require('../../../webapi/events/target.js');
const { ELEMENT_EVENTS, WINDOW_EVENTS, BODY_PASSES_ON } = require('../../window/event-types.js');
const { isTag, nearest } = require('../tree/nodes.js');

/** @typedef {import('native:records').Rec} Rec */

/** @param {Rec} element @param {string} name @param {string} code @param {boolean} forWindow */
function compile(element, name, code, forWindow) {
  const { markupFile, placed } = require('../../page/address.js');
  const parameters = forWindow && name === 'onerror' ? 'event, source, lineno, colno, error' : 'event';
  const form = wrap(nearest(element, (node) => isTag(node, 'form')));
  const controls =
    form && new Proxy(form.elements, { has: (list, key) => typeof key === 'string' && !!list.namedItem(key) });
  const scopes = forWindow ? [] : [wrap(element.doc), controls, form, wrap(element)].filter(Boolean);
  const opening = scopes.map((_, i) => `with (arguments[${i}]) `).join('');
  const source = `(function () { ${opening}return function ${name}(${parameters}) {${code}\n}; })`;
  try {
    const make = evaluate(placed(source, { line: findAttribute(element, name)?.line || 1, column: 1 }), markupFile());
    return make(...scopes);
  } catch (error) {
    require('../../scope/errors.js').reportException(error);
    return null;
  }
}

/**
 * Called from C when an attribute named `on…` has changed. An element that no script has seen has no listeners
 * yet, so its handlers wait until it is wrapped.
 * @param {Rec} element @param {string} name
 */
function followAttribute(element, name) {
  const type = name.slice(2);
  const forWindow = isTag(element, 'body') && (BODY_PASSES_ON.includes(type) || WINDOW_EVENTS.includes(type));
  if (forWindow ? !element.doc.live : !element.api || !ELEMENT_EVENTS.includes(type)) return;
  const code = findAttribute(element, name)?.data ?? null;
  const make = code === null ? undefined : () => compile(element, name, code, forWindow);
  setHandler(forWindow ? globalThis : element.api, type, null, make);
}

/** Called from C when an element with such attributes is wrapped. @param {Rec} element */
function followAttributes(element) {
  for (const { qualified } of element.attrs) if (qualified.startsWith('on')) followAttribute(element, qualified);
}

module.exports = { followAttribute, followAttributes };
