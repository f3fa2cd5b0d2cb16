// Comes before each case, after the lines that define `base` and `other`, two origins with the routes of server.mjs.
/* eslint-disable no-unused-vars */
/* global base */
const at = (route, query = {}, origin = base) => `${origin}/${route}?${new URLSearchParams(query)}`;
const show = (label, value) => console.log(`${label}: ${JSON.stringify(value)}`);

async function attempt(label, action) {
  try {
    show(label, await action());
  } catch (error) {
    show(`${label} threw`, typeof error === 'object' ? [error.name, error.message, error.cause?.code] : error);
  }
}
