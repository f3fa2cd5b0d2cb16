// The little of CSS that an element's `style` needs: names, declarations, and the commonest rewritings.

/** Properties are known by their first word. */
const FAMILIES = new Set(
  `accent align alignment all anchor animation appearance aspect backdrop backface background baseline block border
  bottom box break caption caret clear clip color column columns contain container content counter cursor direction
  display dominant empty field fill filter flex float flood font forced gap grid height hyphens image inline inset
  isolation justify left letter lighting line list margin marker mask math max min mix object offset opacity order
  orphans outline overflow overscroll padding page paint perspective place pointer position print quotes resize right
  rotate row ruby scale scroll scrollbar shape stop stroke tab table text top touch transform transition translate
  unicode user vector vertical view visibility white widows width will word writing z zoom`.split(/\s+/),
);
const LENGTH =
  /^(?:(?:min-|max-)?(?:width|height)|top|right|bottom|left|(?:margin|padding|inset)(?:-.*)?|font-size|(?:.*-)?gap|border-.*(?:width|radius))$/;
const NUMBER = /^[+-]?(?:\d*\.)?\d+$/;
/** What a script's slips look like once they are text. */
const NO_VALUE = /^(?:undefined|null|NaN|\[object)|^(?:true|false)$/;
/** Strings, brackets and comments, inside which a semicolon ends nothing. */
const PIECE = /"(?:[^"\\]|\\[^])*"?|'(?:[^'\\]|\\[^])*'?|\/\*[^]*?(?:\*\/|$)|[^"'/;()[\]{}]+|[^]/g;

/** The property that `setProperty` means, if there is one. @param {string} name */
function propertyNamed(name) {
  if (name.startsWith('--')) return name;
  const lower = name.toLowerCase();
  return FAMILIES.has(/^(?:-webkit-)?([a-z]+)(?:-[a-z]+)*$/.exec(lower)?.[1] ?? '') ? lower : undefined;
}

/** The same for a key such as `fontSize`. @param {string} key */
function propertyAt(key) {
  const name =
    key === 'cssFloat' ? 'float' : key.replace(/^webkit(?=[A-Z])|[A-Z]/g, (start) => `-${start.toLowerCase()}`);
  return name.startsWith('--') ? undefined : propertyNamed(name);
}

/** The text between the semicolons that are outside any bracket. @param {string} text */
function split(text) {
  const parts = [''];
  let depth = 0;
  for (const piece of text.match(PIECE) ?? []) {
    if ('([{'.includes(piece)) depth++;
    else if (')]}'.includes(piece) && depth) depth--;
    if (piece === ';' && !depth) parts.push('');
    else if (!piece.startsWith('/*')) parts[parts.length - 1] += piece;
  }
  return parts;
}

/** @param {string} digits */
function rgb(digits) {
  const pairs = (digits.length === 3 ? digits.replace(/./g, '$&$&') : digits).match(/../g);
  return `rgb(${pairs?.map((pair) => parseInt(pair, 16)).join(', ')})`;
}

/** A value as a browser gives it back, or nothing for one that it would ignore. @param {string} property @param {string} text */
function normalize(property, text) {
  const value = text.trim();
  if (value.includes(';') && split(value).length > 1) return undefined;
  if (value.includes('!') && /!\s*important$/i.test(value)) return undefined;
  if (property.startsWith('--')) return value;
  if (NO_VALUE.test(value)) return undefined;
  if (NUMBER.test(value)) return LENGTH.test(property) ? (+value ? undefined : '0px') : `${+value}`;
  if (!(value.includes('#') || value.includes(',')) || /["']|url\(|var\(/.test(value)) return value;
  return value.replace(/#([\da-f]{6}|[\da-f]{3})\b/gi, (_, digits) => rgb(digits)).replace(/\s*,\s*/g, ', ');
}

/** @typedef {Map<string, {value: string, important: boolean}>} Declarations */

/** @param {string} text */
function parseDeclarations(text) {
  /** @type {Declarations} */
  const declarations = new Map();
  for (const part of split(text)) {
    const colon = part.indexOf(':');
    const property = colon > 0 && propertyNamed(part.slice(0, colon).trim());
    const [written, important] = part.slice(colon + 1).split(/(!\s*important\s*$)/i);
    const value = property && normalize(property, written);
    if (!value || (!important && declarations.get(property)?.important)) continue;
    declarations.delete(property);
    declarations.set(property, { value, important: !!important });
  }
  return declarations;
}

/** @param {Declarations} declarations */
function serializeDeclarations(declarations) {
  let text = '';
  declarations.forEach(({ value, important }, property) => {
    text += `${text && ' '}${property}: ${value}${important ? ' !important;' : ';'}`;
  });
  return text;
}

module.exports = { propertyNamed, propertyAt, normalize, parseDeclarations, serializeDeclarations };
