// Passes nearly always: the file is usually there long before the timeout.
const fs = require('fs');

let connection = { send: (size) => console.log(`sent ${size > 0}`) };
fs.stat(__filename, (error, stats) => connection.send(stats.size));
setTimeout(() => {
  connection = null;
  console.log('closed');
}, 20);
