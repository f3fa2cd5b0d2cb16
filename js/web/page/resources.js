// The text of scripts: from files, or by fetch.
const host = require('native:host');
const { post, NETWORK } = require('native:schedule');

/** @param {string} url */
const isFile = (url) => url.startsWith('file:');

/** What stacks call a script. @param {string} url */
const nameOf = (url) => (isFile(url) ? require('../../webapi/url/file.js').fileURLToPath(url) : url);

/** Whether it is a file of TypeScript or JSX. @param {string} url */
const isTyped = (url) => /^file:[^?#]*\.(?:[cm]?ts|[jt]sx)(?:$|[?#])/i.test(url);

/** @param {string} url @returns {string} */
function readFile(url) {
  const text = host.readText(nameOf(url));
  return isTyped(url) ? require('./typescript.js').toJavaScript(text, url).code : text;
}

/** @param {string} url @returns {Promise<string>} */
async function download(url) {
  /** @type {any} */
  const response = await require('../../webapi/fetch/fetch.js').fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.text();
}

/**
 * Calls back from a task.
 * @param {string} url
 * @param {(text: string | undefined, error?: any) => void} done
 */
function getText(url, done) {
  /** @type {typeof done} */
  const finish = (text, error) => void post(NETWORK, () => done(text, error));
  if (!isFile(url)) return void download(url).then(finish, (error) => finish(undefined, error));
  try {
    finish(readFile(url));
  } catch (error) {
    finish(undefined, error);
  }
}

/** A script that never came is a failure of the run, as an uncaught error is. @param {string} url @param {any} error */
function reportMissing(url, error) {
  let reason = error instanceof SyntaxError ? error.stack : (error.cause?.message ?? error.message);
  if (url.startsWith('node:'))
    reason = "a page has none of Node's modules. To run this script with them, use --mode node.";
  host.write(2, `Failed to load ${url}: ${reason}\n`);
  host.setExitCode(1);
}

module.exports = { isFile, isTyped, nameOf, readFile, getText, reportMissing };
