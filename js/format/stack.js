// Reading and trimming the text of an error's stack.

/** The line of a frame in one of our own modules, or in a function written in C. */
const OURS = String.raw`\n {4}at (?:(?:.* )?\(?phased:.*?|(?:.* \()?<anonymous>\)?)(?=(?: \{)?(?:\n|$))`;

/** The first line of an error's stack. @param {object} error */
function headline(error) {
  try {
    return Error.prototype.toString.call(error);
  } catch {
    return '<error>';
  }
}

/** An error's stack, or its first line if it has none. @param {{stack?: unknown}} error */
function stackOf(error) {
  const { stack } = error;
  return typeof stack === 'string' && stack !== '' ? stack : headline(error);
}

/** A stack with only the script's own frames. @param {string} stack */
const withoutOurFrames = (stack) => stack.replace(new RegExp(OURS, 'g'), '');

module.exports = { headline, stackOf, withoutOurFrames };
