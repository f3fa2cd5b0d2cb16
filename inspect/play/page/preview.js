// The program's page, without its scripts, on which a click is turned into a selector.
/* exported showPreview */

/** A selector that matches this element first. @param {Element} target @returns {string} */
function selectorOf(target) {
  const { id, localName, parentElement, ownerDocument } = target;
  const simple = [id && `#${CSS.escape(id)}`, CSS.escape(localName)];
  const found = simple.find((selector) => selector && ownerDocument.querySelector(selector) === target);
  if (found || !parentElement) return found || ':root';
  const place = [...parentElement.children].filter((child) => child.localName === localName).indexOf(target) + 1;
  return `${selectorOf(parentElement)} > ${simple[1]}:nth-of-type(${place})`;
}

/**
 * The frame's sandbox runs none of the markup's code, and this page's policy lets it load nothing.
 * @param {HTMLIFrameElement} frame @param {string} markup @param {(selector: string) => void} onClick
 */
function showPreview(frame, markup, onClick) {
  if (frame.srcdoc === markup) return;
  frame.onload = () =>
    frame.contentDocument?.addEventListener('click', (event) => {
      event.preventDefault();
      onClick(selectorOf(/** @type {Element} */ (event.target)));
    });
  frame.srcdoc = markup;
}
