// A fetch connects before the next poll, which accepts. The poll after that reads the request.
const http = require('http');

let turns = 0;
const count = () => void (turns++, setImmediate(count).unref());
const server = http.createServer((request, response) => {
  console.log('served after', turns, 'check phase');
  response.setHeader('Connection', 'close').end();
  server.close();
});
server.listen(0, '127.0.0.1', () => {
  fetch(`http://127.0.0.1:${server.address().port}/`).then((response) => response.text());
  setImmediate(count);
});
