// Requests to the daemon. The session is kept in localStorage, and not in a cookie, which the browser would also send to
// every other port of the host.
/* exported Refusal, call, signIn, traceLink, signOut */

const SESSION = `phased-session ${location.pathname}`;

class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {'GET' | 'POST'} method @param {string} name @param {Record<string, string>} query
 * @param {string | null} token
 */
async function call(method, name, query, token = localStorage.getItem(SESSION)) {
  const response = await fetch(`${method === 'GET' ? 'api' : 'action'}/${name}?${new URLSearchParams(query)}`, {
    method,
    // Authorization is left to a proxy that has a password of its own.
    headers: token ? { 'Phased-Token': token } : {},
    signal: AbortSignal.timeout(10_000),
  });
  if (!response.ok) throw new Refusal(response.status, (await response.text()).trim());
  return response.json();
}

/** @param {string} token from the link that `ctl open` printed */
async function signIn(token) {
  localStorage.setItem(SESSION, (await call('POST', 'sign-in', {}, encodeURIComponent(token))).token);
}

/** @param {string} job @param {string} token */
const traceLink = (job, token) => `trace?${new URLSearchParams({ job, token })}`;

const signOut = () => localStorage.removeItem(SESSION);
