// Advice for a script that was written for a page, and has failed in a Node mode.

const PAGE_GLOBALS = `window self document location localStorage sessionStorage XMLHttpRequest DOMParser
MutationObserver requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback addEventListener
removeEventListener dispatchEvent postMessage reportError scheduler alert confirm prompt Node NodeList Element Document
DocumentFragment Text UIEvent MouseEvent KeyboardEvent PointerEvent FocusEvent InputEvent`.split(/\s/);

/** A line for the end of the report, or nothing. @param {unknown} error */
function browserHint(error) {
  const name = error instanceof ReferenceError ? /^(\w+) is not defined$/.exec(error.message)?.[1] : undefined;
  if (!name || !(PAGE_GLOBALS.includes(name) || /^HTML\w*Element$/.test(name))) return '';
  return `\nphased: ${name} belongs to a browser's page. To run this script in one, use --mode browser.\n`;
}

module.exports = { browserHint };
