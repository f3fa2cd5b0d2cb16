// server.cjs json|echo|express: serves on a free port, which it prints.
const http = require('node:http');

const kind = process.argv[2];
const record = (id) => ({ id, name: 'parcel', tags: ['small', 'fragile'], weight: 3.5, sent: true });

function json(request, response) {
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify(record(request.url)));
}

function echo(request, response) {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    response.writeHead(200, { 'Content-Type': request.headers['content-type'] });
    response.end(JSON.stringify(JSON.parse(Buffer.concat(chunks))));
  });
}

const express = () =>
  require(kind)().get('/parcels/:id', (request, response) => response.json(record(request.params.id)));

const server = http.createServer({ json, echo }[kind] ?? express());
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
