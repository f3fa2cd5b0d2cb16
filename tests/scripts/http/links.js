// The values of Link that writeEarlyHints() takes.
const { ServerResponse } = require('http');

const endings = ['', ' ', ';', ' ; a', ';a=', ';a=b;c="d"', ';a="b', ';="b"', ';a="b c"', ';a b', ';a;;b', 'a', ';a=b'.repeat(12) + '"'];
for (const link of ['a', '<a', '<a;b>', ...endings.map((ending) => `</a>${ending}`)])
  try {
    new ServerResponse({ method: 'GET' }).writeEarlyHints({ link });
    console.log(link, 'is taken');
  } catch ({ code }) {
    console.log(link, code);
  }
