// fetch.mjs STYLE URL AT_A_TIME COUNT: prints a sum over all the responses.
const [style, url, width, count] = process.argv.slice(2);

const STYLES = {
  json: async () => (await (await fetch(url)).json()).id,
  async post() {
    const headers = { 'content-type': 'application/json', authorization: 'Bearer token' };
    const { signal } = new AbortController();
    const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ left }), signal });
    return response.headers.get('content-type').length + (await response.json()).id;
  },
  gather: async () => (await (await fetch(url)).arrayBuffer()).byteLength,
  async stream() {
    let size = 0;
    for await (const chunk of (await fetch(url)).body) size += chunk.length;
    return size;
  },
};

let left = Number(count);

async function work() {
  let sum = 0;
  while (left-- > 0) sum += await STYLES[style]();
  return sum;
}

const sums = await Promise.all(Array.from({ length: Number(width) }, work));
console.log(String(sums.reduce((a, b) => a + b)));
