// Sends each message back. It greets through a socket that it is given, and through each connection of a server.
process.on('message', (message, handle) => {
  if (message === 'socket') handle.end('from the child');
  else if (message === 'server')
    handle.on('connection', (socket) => socket.end('served by the child') && handle.close());
  process.send(message);
});
